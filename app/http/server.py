"""The HTTP server's socket, its limits, and its orderly shutdown."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from signal import SIGINT, SIGTERM, signal
from threading import current_thread, main_thread

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from nucleate import wiring
from nucleate.http.app import create_app
from nucleate.service import keys
from nucleate.settings import Settings, SettingsError

BACKLOG = 2048
GRACE_SECONDS = 5
KEEP_ALIVE_SECONDS = 75
"""Longer than proxies and clients keep an idle connection, so that none is closed just as they reuse it."""

HEADER_BYTES = 512 * 1024
"""More than one read from a socket, which may also hold the end of the request before."""


class BoundedHeaders(HttpToolsProtocol):
    """httptools keeps any amount of headers, and it does so before a key can be checked."""

    _header_bytes: int | None = None

    def on_message_begin(self) -> None:
        self._header_bytes = 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._header_bytes = None
        super().on_headers_complete()

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        if self._header_bytes is not None and not self.transport.is_closing():
            self._header_bytes += len(data)
            if self._header_bytes > HEADER_BYTES:
                self.send_400_response(f"The headers are over {HEADER_BYTES // 1024} KiB.")


class HttpServer(uvicorn.Server):
    """It holds its port from the start. `run` serves until SIGTERM, Ctrl-C or `should_exit`."""

    def __init__(self, settings: Settings, host: str, port: int, space: str | None = None) -> None:
        with wiring.open_backend(settings) as backend:
            known = keys.listed(backend.store)
        self.keyed = bool(settings.server_key or known)
        has_key = bool(settings.server_key) or any(not key.revoked for key in known)
        self.app = create_app(settings, space)
        self._socket = _listening(host, port, has_key)
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self._socket.getsockname()[1]}"
        config = uvicorn.Config(
            self.app,
            http=BoundedHeaders,
            ws="none",
            lifespan="on",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        super().__init__(config)

    async def serve(self, sockets: list[socket.socket] | None = None) -> None:
        with self._socket:
            await super().serve([self._socket])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.app.state.service.stop()
        await super().shutdown(sockets)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Uvicorn would raise the signal again afterwards, and a clean stop would look like a kill."""
        numbers = (SIGINT, SIGTERM) if current_thread() is main_thread() else ()
        before = {number: signal(number, self.handle_exit) for number in numbers}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal(number, handler)


def _listening(host: str, port: int, has_key: bool) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        if not (has_key or ip_address(address[0]).is_loopback):
            raise SettingsError(
                f"Others could reach {host}, and there is no key. Make one with `nucleate keys create`, "
                "or set NUCLEATE_SERVER_KEY."
            )
        return socket.create_server(address, family=family, backlog=BACKLOG)
    except OSError as error:
        raise SettingsError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --host or --port."
        ) from None
