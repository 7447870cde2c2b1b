"""One worker's way to Neo4j: a loopback proxy that can cut or hold up a commit."""

import select
import socket
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Event, Lock, Thread
from typing import Literal

from infra.ports import HOST

READ_BYTES = 1 << 20
SILENCE_SECONDS = 0.05
ANSWER_SECONDS = 30

# The commit's query, and its parameters as Bolt packs them.
COMMIT = b"UNWIND $in.cursors"
NO_SIGNALS, NO_EVENTS, CLEARING = b"\x87signals\x90", b"\x86events\x90", b"\x88clearing\xc3"


def has_signals(commit: bytes) -> bool:
    return NO_SIGNALS not in commit


def is_refold_slice(commit: bytes) -> bool:
    return NO_EVENTS in commit and CLEARING in commit


@dataclass
class Trap:
    """It springs once, on the first proxy to carry a commit that fits."""

    fits: Callable[[bytes], bool]
    action: Literal["cut request", "cut answer", "hold"]
    sprung: Event = field(default_factory=Event)
    released: Event = field(default_factory=Event)
    finished: Event = field(default_factory=Event)
    proxy: "Proxy | None" = None
    _turn: Lock = field(default_factory=Lock)

    def catches(self, proxy: "Proxy", commit: bytes) -> bool:
        with self._turn:
            if self.proxy or not self.fits(commit):
                return False
            self.proxy = proxy
        self.sprung.set()
        return True


class Proxy:
    def __init__(self, neo4j_port: int) -> None:
        self.trap: Trap | None = None
        self._neo4j_port = neo4j_port
        self._listener = socket.create_server((HOST, 0))
        self.url = f"bolt://{HOST}:{self._listener.getsockname()[1]}"
        Thread(target=self._accept, daemon=True).start()

    def close(self) -> None:
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                Thread(target=self._carry, args=[self._listener.accept()[0]], daemon=True).start()

    def _carry(self, client: socket.socket) -> None:
        with suppress(OSError), client, socket.create_connection((HOST, self._neo4j_port)) as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while True:
                for end in select.select([client, server], [], [])[0]:
                    if not (data := end.recv(READ_BYTES)):
                        return
                    if end is server:
                        client.sendall(data)
                    elif not self._pass_request(data, client, server):
                        return

    def _pass_request(self, data: bytes, client: socket.socket, server: socket.socket) -> bool:
        """Whether the connection goes on."""
        if (trap := self.trap) and not trap.proxy and COMMIT in data:
            while select.select([client], [], [], SILENCE_SECONDS)[0] and (more := client.recv(READ_BYTES)):
                data += more
            if trap.catches(self, data):
                try:
                    return _spring(trap, data, server)
                finally:
                    trap.finished.set()
        server.sendall(data)
        return True


def _spring(trap: Trap, commit: bytes, server: socket.socket) -> bool:
    if trap.action == "cut request":
        server.sendall(commit[: len(commit) // 2])
        return False
    if trap.action == "hold":
        trap.released.wait()
    server.sendall(commit)
    select.select([server], [], [], ANSWER_SECONDS)
    # Neo4j acknowledges the query before it commits, so wait for the rest of the answer too.
    while trap.action == "cut answer" and select.select([server], [], [], 10 * SILENCE_SECONDS)[0]:
        if not server.recv(READ_BYTES):
            break
    return trap.action == "hold"
