"""`Memory`, over HTTP, for asyncio."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable
from contextlib import aclosing, asynccontextmanager
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeVar

import httpx

from nucleate.client import calls
from nucleate.client.calls import Call, Http, ServerError
from nucleate.client.stream import SignalStream
from nucleate.operations import Operations
from nucleate.operations.operation import Operation
from nucleate.schemas import Receipt, Signal
from nucleate.schemas.decoding import Publishable
from nucleate.schemas.saved_file import written_whole

R = TypeVar("R")


class AsyncClient(Operations):
    """`Client`, with every method awaited."""

    def __init__(self, url: str, key: str | None = None, *, timeout: float | None = 300) -> None:
        self._http = httpx.AsyncClient(**calls.httpx_options(url, key, timeout))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._http.aclose()

    async def publish(self, events: Publishable | Iterable[Publishable]) -> Receipt:
        """Add events, and return once they are folded and durable. If one fails the schema, none is sent."""
        receipt = Receipt()
        for call in calls.publish_calls(events):
            receipt.add(await self._awaited(call))
        return receipt

    async def send(self, events: Publishable | Iterable[Publishable]) -> list[str]:
        """Add events, and return their ids once they are durable. `rejects` says whether one was refused."""
        return [each for call in calls.send_calls(events) for each in await self._awaited(call)]

    async def save(self, space: str, path: str | PathLike[str]) -> None:
        """Write a space's log to a file on this machine."""
        call = calls.save_call(space)
        with written_whole(Path(path)) as file:
            async with self._response(call.request) as response:
                async for chunk in response.aiter_bytes():
                    file.write(chunk)

    async def restore(self, path: str | PathLike[str], *, space: str | None = None) -> Receipt:
        """Fill an empty space from a file on this machine: by default, the space that was saved."""
        return await self._awaited(await asyncio.to_thread(calls.restore_call, Path(path), space))

    async def follow(self, space: str, *, after: int | None = None) -> AsyncGenerator[Signal, None]:
        """Each signal whose `seq` is above `after`, once and in order, for ever. It reconnects by itself.

        Without `after`, it starts from when it is first iterated.
        """
        stream = SignalStream(space, after)
        while True:
            try:
                async with self._response(stream.request) as response:
                    async for chunk in response.aiter_bytes():
                        for signal in stream.read(chunk):
                            yield signal
            except ServerError as error:
                await asyncio.sleep(stream.delay_or_raise(error))
            else:
                await asyncio.sleep(stream.delay_or_raise(None))

    async def _awaited(self, call: Call[R]) -> R:
        async with self._response(call.request) as response:
            await response.aread()
        return call.result(response)

    @asynccontextmanager
    async def _response(self, request: Callable[[Http], httpx.Request]) -> AsyncIterator[httpx.Response]:
        """A successful response, whose body is still to be read. A 429 is tried again."""
        for tries in count(1):
            with calls.translating_errors(self._http):
                async with aclosing(await self._http.send(request(self._http), stream=True)) as response:
                    if response.is_success:
                        yield response
                        return
                    await response.aread()
            await asyncio.sleep(calls.delay_or_raise(response, tries))


def _remote(operation: Operation) -> Callable[..., Any]:
    async def method(self: AsyncClient, *args: Any, **kwargs: Any) -> Any:
        return await self._awaited(calls.call_of(operation, *args, **kwargs))

    return method


calls.replace_operations(AsyncClient, _remote)
