"""OpenAI's embedding and chat routes on loopback, answered at once. As a module, it prints its address."""

import json
import struct
import sys
from base64 import b64encode
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Any

from benchmarks.peers.answers import Answer, answer, vector
from infra.ports import HOST


def _embeddings(request: dict[str, Any]) -> Answer:
    texts = [request["input"]] if isinstance(request["input"], str) else request["input"]
    encode = _packed if request.get("encoding_format") == "base64" else list
    return {"data": [{"index": index, "embedding": encode(vector(text))} for index, text in enumerate(texts)]}


def _packed(values: list[float]) -> str:
    return b64encode(struct.pack(f"<{len(values)}f", *values)).decode()


def _completion(request: dict[str, Any]) -> Answer:
    schema = request["response_format"].get("json_schema", {}).get("name")
    content = json.dumps(answer(schema, request["messages"][-1]["content"]))
    message = {"role": "assistant", "content": content}
    return {"choices": [{"index": 0, "finish_reason": "stop", "message": message}]}


_ROUTES = {"/v1/embeddings": _embeddings, "/v1/chat/completions": _completion}


class _Handler(BaseHTTPRequestHandler):
    # Otherwise each call would cost a peer a new connection, or a delayed acknowledgement of 40 ms.
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        try:
            status, reply = HTTPStatus.OK, _ROUTES[self.path](request)
        except LookupError as error:
            status, reply = HTTPStatus.BAD_REQUEST, {"error": f"The stub has no answer: {error}"}
        body = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 256  # Graphiti connects in bursts, and a dropped attempt waits a second


if __name__ == "__main__":
    server = _Server((HOST, 0), _Handler)
    Thread(target=server.serve_forever, daemon=True).start()
    print(f"http://{HOST}:{server.server_port}/v1", flush=True)
    sys.stdin.read()  # It ends when the benchmark does, however that ends.
