"""Finding the spans of time that overlap another, without a scan. Times are whole microseconds."""

from bisect import bisect_left, insort
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from heapq import merge
from typing import Generic, TypeVar

KeyT = TypeVar("KeyT", str, datetime)

MICROSECOND = timedelta(microseconds=1)
ORIGIN = datetime.min.replace(tzinfo=UTC)
FOREVER = 2**62


def micros(moment: datetime) -> int:
    """Counted so that dividing by a day gives the date's ordinal in UTC."""
    return (moment - ORIGIN + timedelta(days=1)) // MICROSECOND


class Spans(Generic[KeyT]):
    """Spans of about the same length share a sorted list, so a search knows how far back to begin."""

    __slots__ = ("_by_length",)

    def __init__(self) -> None:
        self._by_length: dict[int, list[tuple[int, KeyT, int]]] = {}

    def __bool__(self) -> bool:
        return bool(self._by_length)

    def add(self, start: int, length: int, key: KeyT) -> None:
        insort(self._by_length.setdefault(length.bit_length(), []), (start, key, length))

    def remove(self, start: int, length: int, key: KeyT) -> None:
        spans = self._by_length[length.bit_length()]
        del spans[bisect_left(spans, (start, key, length))]
        if not spans:
            del self._by_length[length.bit_length()]

    def overlapping(self, start: int, end: int, shift: int = 0) -> Iterator[tuple[int, KeyT]]:
        """The start, plus `shift`, and the key of each, in order. One without length must start inside."""
        return merge(*(self._of_length(bits, start, end, shift) for bits in self._by_length))

    def _of_length(self, bits: int, start: int, end: int, shift: int) -> Iterator[tuple[int, KeyT]]:
        spans = self._by_length[bits]
        for index in range(bisect_left(spans, (start - 2**bits,)), bisect_left(spans, (end,))):
            own_start, key, length = spans[index]
            if own_start + length > start or own_start >= start:
                yield own_start + shift, key
