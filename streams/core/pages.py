"""Reading a space's log or signals of any length, with one page in memory at a time."""

from collections.abc import Iterator

from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import EventRow, SignalRow
from nucleate.schemas import Signal

PAGE_ROWS = 2000


def events_between(store: Store, space: str, after: int, until: int) -> Iterator[EventRow]:
    for start in range(after, until, PAGE_ROWS):
        yield from store.events(space, start, min(start + PAGE_ROWS, until))


def log_of(store: Store, meta: SpaceMeta) -> Iterator[EventRow]:
    return events_between(store, meta.name, meta.start, meta.position)


def log_backwards(store: Store, meta: SpaceMeta) -> Iterator[EventRow]:
    for until in range(meta.position, meta.start, -PAGE_ROWS):
        yield from reversed(store.events(meta.name, max(meta.start, until - PAGE_ROWS), until))


def signal_rows_after(store: Store, space: str, after: int) -> Iterator[SignalRow]:
    while rows := store.signals(space, after, PAGE_ROWS):
        yield from rows
        after = rows[-1].seq


def signals_after(store: Store, space: str, after: int) -> Iterator[Signal]:
    return (Signal.model_validate_json(row.body) for row in signal_rows_after(store, space, after))
