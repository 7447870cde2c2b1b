"""A real server in a thread of the test's own process."""

from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from threading import Thread

import httpx

from nucleate import Client, Memory, Settings, wiring
from nucleate.http.server import HttpServer
from nucleate.service import keys
from tests.commands import eventually

KETTLE = "I need to descale the kettle"


class Site:
    def __init__(self, server, settings):
        self.server, self.settings, self.url = server, settings, server.url
        self.service = server.app.state.service
        self.http = httpx.Client(base_url=self.url, timeout=30)
        self.client = Client(self.url)

    def memory(self):
        """Another process's view of the same store."""
        return Memory(settings=self.settings)

    def key(self, access, *spaces):
        with closing(wiring.open_store(self.settings)) as store:
            return keys.create(store, "", access, spaces or None)[1]

    def revoke(self, key):
        with closing(wiring.open_store(self.settings)) as store:
            keys.revoke(store, key)


@contextmanager
def serving(port=0, **settings):
    settings = Settings(**{"timers": False} | settings)
    server = HttpServer(settings, "127.0.0.1", port)
    thread = Thread(target=server.run)
    thread.start()
    site = Site(server, settings)
    try:
        eventually(lambda: server.started or not thread.is_alive())
        assert server.started
        yield site
    finally:
        site.http.close()
        site.client.close()
        server.should_exit = True
        thread.join()


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def said(space, text=KETTLE, **fields):
    return {"type": "chat", "space": space, "text": text} | fields


def overdue_reminder(space, task="water the beans"):
    """Said a while ago, so that the next tick nudges."""
    at = datetime.now(UTC) - timedelta(minutes=6)
    return said(space, f"remind me in 5 minutes to {task}", at=at, timezone="UTC")


def events_in(response):
    """Server-sent events, each as a dict of its fields."""
    fields = {}
    for line in response.iter_lines():
        if line:
            name, _, value = line.partition(": ")
            fields[name] = value
        else:
            yield fields
            fields = {}
