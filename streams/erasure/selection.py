"""Which events a `forget` means."""

import os
from datetime import datetime
from pathlib import Path

from nucleate.graph.core.ids import event_node_id
from nucleate.graph.core.log import Forgot
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import EventRow
from nucleate.schemas import Erase, Forget, Rebuild, limits
from nucleate.streams.core.codec import event_from
from nucleate.streams.core.pages import log_of
from nucleate.streams.erasure.parts import later_parts

IDS_NAMED = 5
STDIN = "-"


class SelectionError(Exception):
    """The space does not have what a `forget` names."""


def import_name(path: str | os.PathLike[str]) -> str:
    """What a file's events are recorded under, however its path is spelled. It need not exist."""
    name = STDIN if os.fspath(path) == STDIN else str(Path(path).expanduser().resolve())
    return name.encode(errors="backslashreplace").decode()[-limits.LABEL_CHARACTERS :]


def selected(store: Store, meta: SpaceMeta, command: Forget) -> list[EventRow]:
    """An event that is named by id may be a tombstone already, and brings the rest of a split message."""
    named = {event_node_id(event_id): event_id for event_id in command.events or ()}
    missing, found = dict(named), []
    for row in log_of(store, meta):
        if named and missing.pop(row.id, None) is None:
            continue
        if bool(named) if row.forgotten else _fits(row, command):
            found.append(row)
    if missing:
        ids = ", ".join(map(repr, list(missing.values())[:IDS_NAMED]))
        more = f" and {len(missing) - IDS_NAMED} more" if len(missing) > IDS_NAMED else ""
        raise SelectionError(f"the space has no event {ids}{more}, so nothing was forgotten")
    if not found:
        raise SelectionError("no event of the space fits all that was named, so nothing was forgotten")
    return [*found, *later_parts(store, meta, found)] if named else found


def _fits(row: EventRow, command: Forget) -> bool:
    at = datetime.fromisoformat(row.at)
    if (command.since and at < command.since) or (command.until and at >= command.until):
        return False
    if command.imported not in (None, row.imported):
        return False
    event = event_from(row).event
    if isinstance(event, Forgot | Erase | Rebuild):
        return False
    if command.types and event.type not in command.types:
        return False
    # A range of dates alone means what was said then, and not the settings that were made.
    if not (event.in_graph or command.events or command.tag or command.imported):
        return False
    return command.thread in (None, getattr(event, "thread", None)) and command.tag in (None, *event.tags)
