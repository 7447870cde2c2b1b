"""Between a store's log and a saved file."""

import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from nucleate.graph.head import Head
from nucleate.graph.ids import hash_of
from nucleate.graph.log import LoggedEvent
from nucleate.graph.remains import STORED_EVENTS, Forgot, Tombstone
from nucleate.graph.store.base import Store
from nucleate.graph.store.errors import FencedError
from nucleate.graph.store.rows import Commit, EventRow, SpaceWrite
from nucleate.schemas import Tick
from nucleate.streams.codec import event_row
from nucleate.streams.log import BATCH_BYTES, BATCH_EVENTS
from nucleate.streams.pages import log_of
from nucleate.streams.saving.file import Entry, SavedSpace, SavedSpaceError, write, written_whole


def save(store: Store, head: Head, path: Path) -> None:
    with written_whole(path) as stream:
        save_to(store, head, stream)


def save_to(store: Store, head: Head, stream: BinaryIO) -> None:
    if head.empty:
        raise SavedSpaceError(f"There is no space {head.name!r}. `nucleate spaces` lists them.")
    write(stream, head.name, _entries(store, head))


def _entries(store: Store, head: Head) -> Iterator[Entry]:
    """No lock is held: only a purge changes the stored log, and that raises the generation."""
    for row in log_of(store, head):
        if row.position != head.erased:
            yield _entry(head.name, row)
    if store.heads([head.name])[0].generation != head.generation:
        raise SavedSpaceError(f"{head.name!r} was refolded while it was being saved. Save it again.")


def _entry(space: str, row: EventRow) -> Entry:
    event = json.loads(row.body)
    del event["space"]
    home, anchors = (
        json.loads(row.home) if row.home else (space, row.position),
        json.loads(row.anchors or "[]"),
    )
    named = {"id": row.event_id, "node_id": row.id, "digest": row.digest, "event": event}
    came = {"received": row.received, "origin": row.origin, "imported": row.imported}
    return Entry.model_validate(named | came | {"home": home, "anchors": anchors})


def restore(store: Store, saved: SavedSpace, space: str) -> None:
    """Store the saved log as one that is announced already, and waits for a refold.

    It passes the fence like any writer, but not admission: a command would be judged against a graph
    that it was not given for.
    """
    with store.taking_turn():
        head = next(iter(store.heads([space])), None) or Head(name=space)
        if not head.empty:
            raise SavedSpaceError(f"The space {space!r} is not empty. Erase it, or restore to another.")
        head.told = []
        for rows in _batches(saved, head):
            try:
                store.commit(Commit(time.time(), [SpaceWrite(head, events=rows)]))
            except FencedError:
                raise SavedSpaceError(
                    f"Something wrote to {space!r} during the restore. Stop that, erase it and restore again."
                ) from None
            head.version += 1


def _batches(saved: SavedSpace, head: Head) -> Iterator[list[EventRow]]:
    """The head is moved past each batch before it is given."""
    rows: list[EventRow] = []
    size = 0
    for entry in saved.entries():
        logged = _logged(entry, head.name)
        logged.position = head.announced = head.position = head.position + 1
        head.events += logged.event.in_graph
        if isinstance(logged.event, Tick):
            head.last_tick = max(logged.at, head.last_tick or logged.at)
        rows.append(event_row(logged))
        size += len(logged.body)
        if len(rows) == BATCH_EVENTS or size >= BATCH_BYTES:
            yield rows
            rows, size = [], 0
    if rows:
        yield rows


def _logged(entry: Entry, space: str) -> LoggedEvent:
    event = STORED_EVENTS.validate_python(entry.event | {"space": space})
    body = event.canonical()
    # A digest covers the space's name, which may be another now.
    digest = entry.digest if isinstance(event, Tombstone | Forgot) else hash_of(body)
    logged = LoggedEvent(event, body, digest, entry.id, entry.node_id, entry.received, entry.origin)
    logged.anchors, logged.imported, logged.home = entry.anchors, entry.imported, entry.home
    return logged
