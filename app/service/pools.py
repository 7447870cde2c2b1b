"""Pools of threads that run `Memory`'s blocking operations for an event loop."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from os import PathLike, fspath
from typing import BinaryIO, TypeVar

from nucleate.backend import Backend
from nucleate.memory import Memory
from nucleate.schemas.contract import NucleateError
from nucleate.streams.backup import saved_space
from nucleate.wiring import SharedResources, open_backend

T = TypeVar("T")
BACKLOG_CALLS = 2000


class BusyError(NucleateError):
    """Too much is waiting already. Nothing was done."""


class PooledConnection(Memory):
    """A memory with a connection of its own, which one thread of a pool uses at a time."""

    def __init__(self, shared_resources: SharedResources, *, writer: bool = False) -> None:
        self._connect(open_backend(shared_resources.settings, shared_resources, writer=writer))

    @property
    def backend(self) -> Backend:
        with self._using() as backend:
            return backend

    def save_to(self, space: str, stream: BinaryIO) -> None:
        with self._reading(space) as backend:
            saved_space.save_to(backend.store, backend.reader.meta(space), stream)

    def _import_name(self, path: str | PathLike[str]) -> str:
        """The caller is elsewhere, so its path is only a name here."""
        return fspath(path)


class Pool:
    """Runs up to `size` calls at once. It opens another connection only while all the others are busy."""

    def __init__(
        self, name: str, size: int, shared_resources: SharedResources, *, writer: bool = False
    ) -> None:
        self._shared_resources, self._writer = shared_resources, writer
        self._wait_seconds = shared_resources.settings.wait_seconds
        self._threads = ThreadPoolExecutor(size, f"nucleate-{name}")
        self._idle: list[PooledConnection] = []
        self._calls = 0

    async def run(self, work: Callable[[PooledConnection], T]) -> T:
        if self._calls >= BACKLOG_CALLS:
            raise BusyError(f"{BACKLOG_CALLS:,} such calls are waiting already. Try again shortly.")
        self._calls += 1
        try:
            deadline = time.monotonic() + self._wait_seconds
            return await asyncio.get_running_loop().run_in_executor(
                self._threads, self._run_in_thread, work, deadline
            )
        finally:
            self._calls -= 1

    def _run_in_thread(self, work: Callable[[PooledConnection], T], deadline: float) -> T:
        if time.monotonic() > deadline:
            raise BusyError(f"Earlier calls took over {self._wait_seconds:g} s. Try again shortly.")
        try:
            # The one that was used last has the warmest caches.
            connection = self._idle.pop()
        except IndexError:
            connection = PooledConnection(self._shared_resources, writer=self._writer)
        try:
            return work(connection)
        finally:
            self._idle.append(connection)

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        while self._idle:
            self._idle.pop().close()
