"""Checking that a worker makes progress, since Faust can stop silently, and serving the result by HTTP."""

import asyncio
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from threading import Thread

from aiokafka import errors
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from nucleate.streams.kafka import metrics
from nucleate.streams.kafka.address import ClusterError
from nucleate.streams.kafka.batcher import Batcher
from nucleate.streams.kafka.consumer import Offsets
from nucleate.streams.kafka.faust_feed import FaustFeed
from nucleate.streams.kafka.relay import Relay

CHECK_SECONDS = 2
READY_SECONDS = 10
STALL_SECONDS = 120

REQUEST_SECONDS = 10
POLL_SECONDS = 0.2
TEXT = "text/plain; charset=utf-8"


class HealthStatus:
    """What the last checks found. Any thread may read it, also while the worker's loop is stuck."""

    def __init__(self) -> None:
        self.ready_at: float | None = None
        self.alive_at: float | None = None
        """When the worker last made progress or waited for a server. None until it has started."""

    @property
    def ready(self) -> bool:
        return self.ready_at is not None and time.monotonic() - self.ready_at < READY_SECONDS

    @property
    def alive(self) -> bool:
        """False only when the worker has stalled though its servers answer, so a restart may help."""
        return self.alive_at is None or time.monotonic() - self.alive_at < STALL_SECONDS


class HealthMonitor:
    def __init__(self, feed: FaustFeed, batcher: Batcher, relay: Relay, offsets: Offsets) -> None:
        self._feed, self._batcher, self._relay, self._offsets = feed, batcher, relay, offsets
        self._seen: dict[str, int] = {}

    async def _check(self) -> bool | None:
        """True when a cursor has moved since the last call or nothing is left to read. None in an outage."""
        batcher, before = self._batcher, self._seen
        if batcher.claimed:
            self._seen = {partition: cursor.offset for partition, cursor in batcher.cursors.items()}
        with suppress(ClusterError, errors.KafkaError, TimeoutError):
            spans = await self._offsets.spans(self._seen)
            behind = {name: spans[name].stop for name, at in self._seen.items() if at < spans[name].stop}
            lags = {name: behind.get(name, at) - at for name, at in self._seen.items()}
            waiting = batcher.guard.failing or self._relay.guard.failing
            working = self._feed.joined and batcher.claimed and not waiting
            read = working and self._seen == before and await self._feed.has_nothing_before(behind)
            metrics.show_lag(dict.fromkeys(lags, 0) if read else lags)
            return None if waiting else working and (read or self._seen != before)
        return None

    async def watch(self, status: HealthStatus, heartbeat: Path | None) -> None:
        """Keep `status` current, and touch the heartbeat file for as long as the worker is healthy."""
        status.alive_at = time.monotonic()
        while True:
            if (good := await self._check()) is not False:
                status.alive_at = time.monotonic()
            if good:
                status.ready_at = time.monotonic()
                if heartbeat:
                    await asyncio.to_thread(heartbeat.touch)
            await asyncio.sleep(CHECK_SECONDS if good else CHECK_SECONDS / 4)


def _answer(path: str, status: HealthStatus) -> tuple[HTTPStatus, str, bytes]:
    match path:
        case "/metrics":
            return HTTPStatus.OK, CONTENT_TYPE_LATEST, generate_latest(metrics.REGISTRY)
        case "/healthz" if not status.alive:
            return HTTPStatus.SERVICE_UNAVAILABLE, TEXT, b"stalled, though the servers answer\n"
        case "/readyz" if not status.ready:
            return HTTPStatus.SERVICE_UNAVAILABLE, TEXT, b"not folding\n"
        case "/healthz" | "/readyz":
            return HTTPStatus.OK, TEXT, b"ok\n"
    return HTTPStatus.NOT_FOUND, TEXT, b"There are /metrics, /healthz and /readyz.\n"


@contextmanager
def serve_health(host: str, port: int, status: HealthStatus) -> Iterator[int]:
    """Serve /metrics, /healthz and /readyz. It yields the port, which the system chooses if given 0."""

    class Handler(BaseHTTPRequestHandler):
        timeout = REQUEST_SECONDS

        def handle(self) -> None:
            with suppress(OSError):
                super().handle()

        def do_GET(self) -> None:
            code, media_type, body = _answer(self.path.partition("?")[0], status)
            self.send_response(code)
            self.send_header("Content-Type", media_type)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    class HealthServer(ThreadingTCPServer):
        address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        allow_reuse_address = daemon_threads = True

    try:
        server = HealthServer((host, port), Handler)
    except OSError as error:
        raise ClusterError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --host or --port."
        ) from None
    metrics.READY.set_function(lambda: status.ready)
    with server:
        Thread(target=server.serve_forever, args=[POLL_SECONDS], name="nucleate-http", daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()
