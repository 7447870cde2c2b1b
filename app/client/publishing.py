"""Splitting a publish into requests that any server takes."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TypeVar

from pydantic import TypeAdapter

from nucleate.client.call import Call
from nucleate.memory import Publishable, checked
from nucleate.schemas import Receipt

R = TypeVar("R")
REQUEST_BYTES = 1_000_000
IDS = TypeAdapter(list[str])


def publishes(events: Publishable | Iterable[Publishable]) -> Iterator[Call[Receipt]]:
    return _calls("publish", events, _receipt)


def sends(events: Publishable | Iterable[Publishable]) -> Iterator[Call[list[str]]]:
    return _calls("send", events, lambda _, body: IDS.validate_json(body))


def _calls(
    name: str, events: Publishable | Iterable[Publishable], read: Callable[[int, bytes], R]
) -> Iterator[Call[R]]:
    """All are checked before the first is sent, so that one which fails the schema stores none."""
    bodies = [sent.event.canonical().encode() for sent in checked(events)]
    start = 0
    while start < len(bodies):
        end, size = start, 0
        while end < len(bodies) and (size := size + len(bodies[end]) + 1) < REQUEST_BYTES:
            end += 1
        yield Call("POST", name, {}, b"[%s]" % b",".join(bodies[start:end]), partial(read, start))
        start = end


def _receipt(start: int, body: bytes) -> Receipt:
    """A reject names its event by its place in the caller's list, not in one request."""
    receipt = Receipt.model_validate_json(body)
    for reject in receipt.rejected:
        if place := re.fullmatch(r"events\[(\d+)]", reject.origin):
            reject.origin = f"events[{start + int(place[1])}]"
    return receipt
