"""`Memory`, over HTTP, for asyncio."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable
from contextlib import aclosing, asynccontextmanager
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Self, TypeVar

import httpx

from nucleate.client import files
from nucleate.client.call import Call, ServerError, options, reaching, require_success, throttled
from nucleate.client.following import Following
from nucleate.client.publishing import publishes, sends
from nucleate.client.table import Table
from nucleate.memory import Publishable
from nucleate.operations.base import require_name
from nucleate.schemas import Receipt, Signal
from nucleate.streams.backup.saved_file import written_whole

R = TypeVar("R")


class AsyncClient(Table):
    """`Client`, with every method awaited."""

    def __init__(self, url: str, key: str | None = None, *, timeout: float | None = 300) -> None:
        self._http = httpx.AsyncClient(**options(url, key, timeout))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._http.aclose()

    async def publish(self, events: Publishable | Iterable[Publishable]) -> Receipt:
        """Add events, and return once they are folded and durable. If one fails the schema, none is sent."""
        receipt = Receipt()
        for call in publishes(events):
            receipt.add(await self._awaited(call))
        return receipt

    async def send(self, events: Publishable | Iterable[Publishable]) -> list[str]:
        """Add events, and return their ids once they are durable. `rejects` says whether one was refused."""
        return [each for call in sends(events) for each in await self._awaited(call)]

    async def save(self, space: str, path: str | PathLike[str]) -> None:
        """Write a space's log to a file on this machine."""
        require_name(space)
        query = {"space": space}
        with written_whole(Path(path)) as file:
            async with self._answer(lambda: self._http.build_request("GET", "save", params=query)) as answer:
                async for chunk in answer.aiter_bytes():
                    file.write(chunk)

    async def restore(self, path: str | PathLike[str], *, space: str | None = None) -> Receipt:
        """Fill an empty space from a file on this machine: by default, the space that was saved."""
        query = {"space": await asyncio.to_thread(files.restored_as, Path(path), space)}

        async def chunks() -> AsyncIterator[bytes]:
            for chunk in files.chunks(Path(path)):
                yield chunk

        def request() -> httpx.Request:
            return self._http.build_request("POST", "restore", params=query, content=chunks())

        async with self._answer(request) as answer:
            return Receipt.model_validate_json(await answer.aread())

    async def follow(self, space: str, *, after: int | None = None) -> AsyncGenerator[Signal, None]:
        """Each signal whose `seq` is above `after`, once and in order, for ever. It reconnects by itself.

        Without `after`, it starts from when it is first iterated.
        """
        following = Following(space, after)
        while True:
            try:
                async with self._answer(lambda: following.request(self._http)) as answer:
                    async for chunk in answer.aiter_bytes():
                        for signal in following.read(chunk):
                            yield signal
            except ServerError as error:
                following.forgive(error)
            await asyncio.sleep(following.pause())

    async def _awaited(self, call: Call[R]) -> R:
        async with self._answer(lambda: call.request(self._http)) as answer:
            await answer.aread()
        return call.result(answer)

    @asynccontextmanager
    async def _answer(self, request: Callable[[], httpx.Request]) -> AsyncIterator[httpx.Response]:
        """A successful one, whose body is still to be read."""
        for tries in count(1):
            with reaching(self._http):
                async with aclosing(await self._http.send(request(), stream=True)) as answer:
                    if answer.is_success:
                        yield answer
                        return
                    await answer.aread()
            if (pause := throttled(answer, tries)) is None:
                require_success(answer)
            await asyncio.sleep(pause or 0)
