"""Between a store's log and a saved file."""

import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from nucleate.graph.core.ids import hash_of
from nucleate.graph.core.log import STORED_EVENTS, Forgot, LoggedEvent, Tombstone
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.core.records import Recorded
from nucleate.graph.store.base import Store
from nucleate.graph.store.errors import FencedError
from nucleate.graph.store.rows import Commit, EventRow, SpaceWrite
from nucleate.schemas.saved_file import SavedEvent, SavedSpace, SavedSpaceError, write, written_whole
from nucleate.streams.core.codec import event_row
from nucleate.streams.core.log import in_batches
from nucleate.streams.core.pages import log_of
from nucleate.streams.core.reading_codec import checked
from nucleate.streams.core.unit_of_work import append_to
from nucleate.streams.migration.spaces import as_migrated, with_records


def save(store: Store, meta: SpaceMeta, path: Path) -> None:
    with written_whole(path) as stream:
        save_to(store, meta, stream)


def save_to(store: Store, meta: SpaceMeta, stream: BinaryIO) -> None:
    if meta.empty:
        raise SavedSpaceError(f"There is no space {meta.name!r}. `nucleate spaces` lists them.")
    write(stream, meta.name, _entries(store, meta))


def _entries(store: Store, meta: SpaceMeta) -> Iterator[SavedEvent]:
    """No lock is held: only a purge changes the stored log, and that raises the generation."""
    for row in with_records(log_of(store, meta), as_migrated(store, meta)[1]):
        if row.position != meta.erased:
            yield _entry(meta.name, row)
    if store.metas([meta.name])[0].generation != meta.generation:
        raise SavedSpaceError(f"{meta.name!r} was refolded while it was being saved. Save it again.")


def _entry(space: str, row: EventRow) -> SavedEvent:
    event = json.loads(row.body)
    del event["space"]
    home, anchors = (
        json.loads(row.home) if row.home else (space, row.position),
        json.loads(row.anchors or "[]"),
    )
    named = {"id": row.event_id, "node_id": row.id, "digest": row.digest, "event": event}
    came = {"received": row.received, "origin": row.origin, "imported": row.imported}
    read = {"reading": json.loads(row.reading or "null"), "recorded": json.loads(row.recorded or "null")}
    return SavedEvent.model_validate(named | came | read | {"home": home, "anchors": anchors})


def restore(store: Store, saved: SavedSpace, space: str) -> None:
    """Store the saved log as one that is announced already, and waits for a refold.

    It passes the fence like any writer, but not admission: a command would be judged against a graph
    that it was not given for.
    """
    with store.write_lock():
        meta = next(iter(store.metas([space])), None) or SpaceMeta(name=space)
        if not meta.empty:
            raise SavedSpaceError(f"The space {space!r} is not empty. Erase it, or restore to another.")
        meta.published_state, meta.format = [], saved.version
        for batch in in_batches(event_in(entry, space) for entry in saved.entries()):
            for logged in batch:
                append_to(meta, logged)
            meta.announced = meta.position
            try:
                store.commit(Commit(time.time(), [SpaceWrite(meta, events=list(map(event_row, batch)))]))
            except FencedError:
                raise SavedSpaceError(
                    f"Something wrote to {space!r} during the restore. Stop that, erase it and restore again."
                ) from None
            meta.version += 1


def event_in(entry: SavedEvent, space: str) -> LoggedEvent:
    """Anyone may have written the file, so this raises a `ValueError` for what the log could not hold."""
    event = STORED_EVENTS.validate_python(entry.event | {"space": space})
    body = event.canonical()
    # A digest covers the space's name, which may be another now.
    digest = entry.digest if isinstance(event, Tombstone | Forgot) else hash_of(body)
    logged = LoggedEvent(event, body, digest, entry.id, entry.node_id, entry.received, entry.origin)
    logged.anchors, logged.imported, logged.home = entry.anchors, entry.imported, entry.home
    if entry.reading is not None:
        if not logged.is_message:
            raise ValueError("only a message has a reading")
        logged.reading = checked(entry.reading, event.wording)
    if entry.recorded is not None:
        logged.recorded = recorded = Recorded.unpacked(json.dumps(entry.recorded))
        if (recorded.raised or recorded.changes) and not logged.is_message:
            raise ValueError("only a message raises or changes an intent")
    return logged
