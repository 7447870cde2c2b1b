"""The first phase of `rebuild --reread`: giving a space's stored messages new Readings, in slices."""

from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import EventRow
from nucleate.streams.core.codec import event_from, event_row
from nucleate.streams.core.reading import read


def reread_slice(store: Store, meta: SpaceMeta, size: int) -> list[EventRow]:
    """Read the latest events that are left, note that in `meta`, and return the rows to rewrite."""
    assert meta.rereading
    until = meta.rereading.position
    after = max(meta.start, until - size)
    rewritten = []
    for logged in map(event_from, store.events(meta.name, after, until)):
        if logged.is_message:
            read(logged)
            rewritten.append(event_row(logged))
    meta.rereading = meta.rereading._replace(position=after) if after > meta.start else None
    return rewritten
