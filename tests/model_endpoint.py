"""A mock of an OpenAI-compatible endpoint, on loopback."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from typing import NamedTuple

from nucleate import Memory, Settings

KEY = "sk-never-to-be-seen"
TOKENS = 500
SILENCE = object()


class Raw(NamedTuple):
    status: int
    body: bytes = b""
    headers: tuple = ()


class Endpoint(ThreadingHTTPServer):
    """`answer` gets a request's data, and gives the model's JSON, its text, a `Raw` reply or `SILENCE`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests, self.asked, self.released = [], Event(), Event()
        self.answer = lambda data: {"title": "Pottery", "summary": "Pots."} if "messages" in data else NOTHING
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.released.set()
        self.shutdown()
        self.server_close()

    def settings(self, **others):
        return Settings(llm_url=self.url, llm_model="mock", llm_key=KEY, **others)

    def memory(self, folder, **settings):
        return Memory(folder, settings=self.settings(**settings))

    def reads(self, **by_word):
        """Give these findings for a message that holds the word."""
        usual = self.answer
        self.answer = lambda data: (
            next((found for word, found in by_word.items() if word in data.get("text", "")), None)
            or usual(data)
        )


NOTHING = {"facts": [], "tasks": []}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body | {"path": self.path, "key": self.headers["Authorization"]})
        self.server.asked.set()
        reply = self.server.answer(json.loads(body["messages"][-1]["content"]))
        if reply is SILENCE:
            self.server.released.wait()
            return
        if not isinstance(reply, Raw):
            message = {"content": reply if isinstance(reply, str) else json.dumps(reply)}
            whole = {"choices": [{"message": message}], "usage": {"total_tokens": TOKENS}}
            reply = Raw(200, json.dumps(whole).encode())
        self.send_response(reply.status)
        for header in (*reply.headers, ("Content-Length", len(reply.body))):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(reply.body)

    def log_message(self, *_):
        pass
