"""`Memory`, over HTTP."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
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


class Client(Operations):
    """The methods of `Memory`, answered by `nucleate serve` at a URL. Threads may share it."""

    def __init__(self, url: str, key: str | None = None, *, timeout: float | None = 300) -> None:
        self._http = httpx.Client(**calls.httpx_options(url, key, timeout))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def publish(self, events: Publishable | Iterable[Publishable]) -> Receipt:
        """Add events, and return once they are folded and durable. If one fails the schema, none is sent."""
        receipt = Receipt()
        for call in calls.publish_calls(events):
            receipt.add(self._call(call))
        return receipt

    def send(self, events: Publishable | Iterable[Publishable]) -> list[str]:
        """Add events, and return their ids once they are durable. `rejects` says whether one was refused."""
        return [each for call in calls.send_calls(events) for each in self._call(call)]

    def save(self, space: str, path: str | PathLike[str]) -> None:
        """Write a space's log to a file on this machine."""
        call = calls.save_call(space)
        with written_whole(Path(path)) as file, self._response(call.request) as response:
            file.writelines(response.iter_bytes())

    def restore(self, path: str | PathLike[str], *, space: str | None = None) -> Receipt:
        """Fill an empty space from a file on this machine: by default, the space that was saved."""
        return self._call(calls.restore_call(Path(path), space))

    def follow(self, space: str, *, after: int | None = None) -> Iterator[Signal]:
        """Each signal from now on, or past the seq `after`, once and in order. It reconnects by itself."""
        stream = SignalStream(space, after)
        if after is None:
            with self._response(stream.request) as response:
                stream.begin(response.headers)
        return self._followed(stream)

    def _followed(self, stream: SignalStream) -> Iterator[Signal]:
        while True:
            try:
                with self._response(stream.request) as response:
                    for chunk in response.iter_bytes():
                        yield from stream.read(chunk)
            except ServerError as error:
                time.sleep(stream.delay_or_raise(error))
            else:
                time.sleep(stream.delay_or_raise(None))

    def _call(self, call: Call[R]) -> R:
        with self._response(call.request) as response:
            response.read()
        return call.result(response)

    @contextmanager
    def _response(self, request: Callable[[Http], httpx.Request]) -> Iterator[httpx.Response]:
        """A successful response, whose body is still to be read. A 429 is tried again."""
        for tries in count(1):
            with (
                calls.translating_errors(self._http),
                closing(self._http.send(request(self._http), stream=True)) as response,
            ):
                if response.is_success:
                    yield response
                    return
                response.read()
            time.sleep(calls.delay_or_raise(response, tries))


def _remote(operation: Operation) -> Callable[..., Any]:
    def method(self: Client, *args: Any, **kwargs: Any) -> Any:
        return self._call(calls.call_of(operation, *args, **kwargs))

    return method


calls.replace_operations(Client, _remote)
