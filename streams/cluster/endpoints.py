"""A worker's /metrics, /healthz and /readyz. They have threads of their own, so a stuck worker answers."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from threading import Thread

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from nucleate.streams.cluster import metrics
from nucleate.streams.cluster.address import ClusterError
from nucleate.streams.cluster.health import Pulse

REQUEST_SECONDS = 10
POLL_SECONDS = 0.2
TEXT = "text/plain; charset=utf-8"


def _answer(path: str, pulse: Pulse) -> tuple[HTTPStatus, str, bytes]:
    match path:
        case "/metrics":
            return HTTPStatus.OK, CONTENT_TYPE_LATEST, generate_latest(metrics.REGISTRY)
        case "/healthz" if not pulse.alive:
            return HTTPStatus.SERVICE_UNAVAILABLE, TEXT, b"stalled, though the servers answer\n"
        case "/readyz" if not pulse.ready:
            return HTTPStatus.SERVICE_UNAVAILABLE, TEXT, b"not folding\n"
        case "/healthz" | "/readyz":
            return HTTPStatus.OK, TEXT, b"ok\n"
    return HTTPStatus.NOT_FOUND, TEXT, b"There are /metrics, /healthz and /readyz.\n"


@contextmanager
def listening(host: str, port: int, pulse: Pulse) -> Iterator[int]:
    """It gives the port, which the system chooses if asked for 0."""

    class Handler(BaseHTTPRequestHandler):
        timeout = REQUEST_SECONDS

        def handle(self) -> None:
            with suppress(OSError):
                super().handle()

        def do_GET(self) -> None:
            status, media_type, body = _answer(self.path.partition("?")[0], pulse)
            self.send_response(status)
            self.send_header("Content-Type", media_type)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    class Server(ThreadingTCPServer):
        address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        allow_reuse_address = daemon_threads = True

    try:
        server = Server((host, port), Handler)
    except OSError as error:
        raise ClusterError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --host or --port."
        ) from None
    metrics.READY.set_function(lambda: pulse.ready)
    with server:
        Thread(target=server.serve_forever, args=[POLL_SECONDS], name="nucleate-http", daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()
