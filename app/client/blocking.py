"""`Memory`, over HTTP."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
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


class Client(Table):
    """The methods of `Memory`, answered by `nucleate serve` at a URL. Threads may share it."""

    def __init__(self, url: str, key: str | None = None, *, timeout: float | None = 300) -> None:
        self._http = httpx.Client(**options(url, key, timeout))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def publish(self, events: Publishable | Iterable[Publishable]) -> Receipt:
        """Add events, and return once they are folded and durable. If one fails the schema, none is sent."""
        receipt = Receipt()
        for call in publishes(events):
            receipt.add(self._call(call))
        return receipt

    def send(self, events: Publishable | Iterable[Publishable]) -> list[str]:
        """Add events, and return their ids once they are durable. `rejects` says whether one was refused."""
        return [each for call in sends(events) for each in self._call(call)]

    def save(self, space: str, path: str | PathLike[str]) -> None:
        """Write a space's log to a file on this machine."""
        require_name(space)
        with (
            written_whole(Path(path)) as file,
            self._answer(lambda: self._http.build_request("GET", "save", params={"space": space})) as answer,
        ):
            file.writelines(answer.iter_bytes())

    def restore(self, path: str | PathLike[str], *, space: str | None = None) -> Receipt:
        """Fill an empty space from a file on this machine: by default, the space that was saved."""
        query = {"space": files.restored_as(Path(path), space)}

        def request() -> httpx.Request:
            return self._http.build_request("POST", "restore", params=query, content=files.chunks(Path(path)))

        with self._answer(request) as answer:
            return Receipt.model_validate_json(answer.read())

    def follow(self, space: str, *, after: int | None = None) -> Iterator[Signal]:
        """Each signal from now on, or past the seq `after`, once and in order. It reconnects by itself."""
        following = Following(space, after)
        if after is None:
            with self._answer(lambda: following.request(self._http)) as answer:
                following.begin(answer.headers)
        return self._followed(following)

    def _followed(self, following: Following) -> Iterator[Signal]:
        while True:
            try:
                with self._answer(lambda: following.request(self._http)) as answer:
                    for chunk in answer.iter_bytes():
                        yield from following.read(chunk)
            except ServerError as error:
                following.forgive(error)
            time.sleep(following.pause())

    def _call(self, call: Call[R]) -> R:
        with self._answer(lambda: call.request(self._http)) as answer:
            answer.read()
        return call.result(answer)

    @contextmanager
    def _answer(self, request: Callable[[], httpx.Request]) -> Iterator[httpx.Response]:
        """A successful one, whose body is still to be read."""
        for tries in count(1):
            with reaching(self._http), closing(self._http.send(request(), stream=True)) as answer:
                if answer.is_success:
                    yield answer
                    return
                answer.read()
            if (pause := throttled(answer, tries)) is None:
                require_success(answer)
            time.sleep(pause or 0)
