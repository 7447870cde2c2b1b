"""`nucleate serve` on the cluster, with its readers on the same machine."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any
from urllib.parse import quote

import uvloop

from benchmarks.figures import Figure, percentile
from benchmarks.processes import POLL_SECONDS, EmptyCluster
from benchmarks.stream import Stream
from infra.ports import HOST, Ports
from infra.servers import Servers
from nucleate import Client

KEY = "a key for the benchmark"
READERS = 16
EVENTS_PER_SPACE = 1000
WARM_SECONDS = 2
READ_SECONDS = 10
WARM_PROBES = 100
PROBES = 300
PROBE_PAUSE_SECONDS = 0.033


class Connection:
    """Bare HTTP: a client library would take more of the two cores than the server does."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.reader, self.writer = reader, writer

    def ask(self, path: str, body: bytes | None = None) -> None:
        head = (
            f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {KEY}"
        )
        self.writer.write(f"{head}\r\nContent-Length: {len(body or b'')}\r\n\r\n".encode() + (body or b""))

    async def answer(self) -> bytes:
        head = await self.reader.readuntil(b"\r\n\r\n")
        if not head.startswith(b"HTTP/1.1 20"):
            raise SystemExit(f"The server answered {head.splitlines()[0].decode()}.")
        length = head.partition(b"content-length: ")[2].partition(b"\r")[0]
        return await self.reader.readexactly(int(length or 0))


async def _connected(port: int) -> Connection:
    return Connection(*await asyncio.open_connection(HOST, port))


async def _read_times(port: int, paths: list[str]) -> list[float]:
    """Milliseconds for each request, when every reader asks again as soon as it is answered."""
    times, warm = list[float](), perf_counter() + WARM_SECONDS

    async def read(path: str) -> None:
        connection = await _connected(port)
        while (began := perf_counter()) < warm + READ_SECONDS:
            connection.ask(path)
            await connection.answer()
            if began > warm:
                times.append(1000 * (perf_counter() - began))
        connection.writer.close()

    await asyncio.gather(*map(read, paths))
    return times


async def _signal_times(port: int, space: str) -> tuple[list[float], list[float]]:
    """Milliseconds from each send until its signal is read from the stream, and until it is acknowledged."""
    sender, follower = await _connected(port), await _connected(port)
    follower.ask(f"/v1/stream?space={quote(space)}")
    await follower.answer()
    heard, acknowledged = [], []
    for number in range(WARM_PROBES + PROBES):
        text = "Descaled the kettle, done" if number % 2 else "I need to descale the kettle"
        event = {"type": "chat", "space": space, "id": f"probe-{number}", "text": text}
        began = perf_counter()
        sender.ask("/v1/send", json.dumps(event).encode())
        await sender.answer()
        acknowledged.append(1000 * (perf_counter() - began))
        await asyncio.wait_for(follower.reader.readuntil(b'"cause":"probe-%d"' % number), READ_SECONDS)
        heard.append(1000 * (perf_counter() - began))
        # Uneven, so that sends do not fall into step with the server's polling.
        await asyncio.sleep(PROBE_PAUSE_SECONDS * (1 + number % 7 / 7))
    for connection in (sender, follower):
        connection.writer.close()
    return heard[WARM_PROBES:], acknowledged[WARM_PROBES:]


async def bare(scope: Any, _: object, send: Any) -> None:
    """The baseline: the same web server, answering with as many bytes as the path says."""
    size = scope["path"][1:]
    await send(
        {"type": "http.response.start", "status": 200, "headers": [(b"content-length", size.encode())]}
    )
    await send({"type": "http.response.body", "body": bytes(int(size))})


@contextmanager
def _serving(arguments: str, env: dict[str, str]) -> Iterator[int]:
    port = Ports.free().http
    env = os.environ | env | {"NUCLEATE_SERVER_KEY": KEY, "NUCLEATE_RATE_LIMIT": "0"}
    with subprocess.Popen([sys.executable, "-m", *arguments.split(), "--port", str(port)], env=env) as server:
        try:
            while not _listens(port):
                if server.poll() is not None:
                    raise SystemExit("The server did not start.")
                time.sleep(POLL_SECONDS)
            yield port
        finally:
            server.terminate()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def measure(servers: Servers, stream: Stream) -> Iterator[Figure]:
    cluster = EmptyCluster(servers)
    settings = cluster.settings
    with (
        cluster.worker(),
        _serving("nucleate serve", servers.env | {"NUCLEATE_TOPIC_PREFIX": settings.topic_prefix}) as port,
        Client(f"http://{HOST}:{port}", KEY) as client,
    ):
        events: list[Any] = list(stream.events(READERS * EVENTS_PER_SPACE, READERS, settings.topic_prefix))
        client.publish(events)
        spaces = sorted({event["space"] for event in events})
        sizes = [len(client.context(space).model_dump_json().encode()) for space in spaces]
        with _serving("uvicorn benchmarks.http:bare --lifespan off --log-level error", {}) as bare_port:
            floor = uvloop.run(_read_times(bare_port, [f"/{size}" for size in sizes]))
        reads = uvloop.run(_read_times(port, [f"/v1/context?space={quote(space)}" for space in spaces]))
        heard, acknowledged = uvloop.run(_signal_times(port, f"{settings.topic_prefix}-probes"))
    title = f"context over HTTP, {READERS} readers"
    yield Figure(title, "reads/s", len(reads) / READ_SECONDS, len(floor) / READ_SECONDS, "uvicorn alone")
    for name, rank in (("median", 50), ("p99", 99)):
        yield Figure(
            f"{title}, {name}", "ms", percentile(reads, rank), percentile(floor, rank), "uvicorn alone"
        )
    for name, rank in (("median", 50), ("p99", 99)):
        ours, baseline = percentile(heard, rank), percentile(acknowledged, rank)
        yield Figure(f"send to a stream's reader, {name}", "ms", ours, baseline, "Kafka's acknowledgement")
