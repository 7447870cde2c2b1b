"""An import that was forgotten as a whole is undone, and may be done again.

Its tombstones keep their ids, so that a redelivered record stays out, until a later import asks for them.
"""

from datetime import datetime

from nucleate.graph.core.ids import UNNAMED_PREFIX, event_node_id, hash_of
from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.store.rows import EventRow, StoredDigest
from nucleate.schemas import Forget

UNDONE = "undone at "
"""Starts the origin of such a tombstone, since that is read with every check for a repeat."""


def undoes_import(command: Forget) -> bool:
    narrowing = command.events, command.thread, command.tag, command.types, command.since, command.until
    return bool(command.imported) and not any(narrowing)


def undone_origin(command: LoggedEvent) -> str:
    return UNDONE + command.received.isoformat()


def is_undone(stored: StoredDigest | EventRow) -> bool:
    return not stored.digest and stored.origin.startswith(UNDONE)


def redoes(logged: LoggedEvent, stored: StoredDigest | None) -> bool:
    """A redelivered record keeps its time of arrival, which is before the undoing."""
    if not (logged.imported and stored and is_undone(stored)):
        return False
    return logged.received > datetime.fromisoformat(stored.origin.removeprefix(UNDONE))


def renamed(tombstone: EventRow) -> EventRow:
    """It keeps its position in the log, and gives up its id."""
    name = f"{UNNAMED_PREFIX}redone-{hash_of(tombstone.id, tombstone.origin, tombstone.position)}"
    return tombstone._replace(id=event_node_id(name), event_id=name, origin="")
