"""Replacing events with tombstones, along with the commands that were only about them.

Forgetting a whole import undoes it. Its tombstones keep their ids, so that a redelivered record stays out,
until a later import asks for those ids again.
"""

import json
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime

from nucleate.graph.core.ids import UNNAMED_PREFIX, event_node_id, hash_of
from nucleate.graph.core.log import Forgot, LoggedEvent, Tombstone
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.intents.queries import PublishedState, published_state
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import EventRow, StoredDigest
from nucleate.schemas import Annotation, Forget, limits
from nucleate.streams.core.codec import event_from
from nucleate.streams.core.pages import log_of
from nucleate.streams.core.unit_of_work import UnitOfWork
from nucleate.streams.erasure.purge import Purge
from nucleate.streams.erasure.records import RecordRedactor
from nucleate.streams.erasure.redaction import blanked_rejects, blanked_signals
from nucleate.streams.erasure.retention import sweep
from nucleate.streams.erasure.selection import CalendarSelection, selected, versions_of

UNDONE = "undone at "
"""The prefix of an undone import's tombstones' `origin`, a column that every duplicate check reads."""


def forget(store: Store, unit: UnitOfWork, logged: LoggedEvent) -> Purge | None:
    """Append a `forget` to the unit of work, and return what else its commit must do.

    A sweep that finds nothing past the retention limit needs no refold, and is left to the caller to append.
    """
    command, meta = logged.event, unit.space.meta
    assert isinstance(command, Forget)
    found = sweep(store, unit.space, logged) if command.expired else selected(store, meta, command)
    if command.expired and not found and not (meta.keep_days and blanked_rejects(store, meta.name, [])):
        return None
    rows = [row for row in found if not row.forgotten]
    # To undo an import is to go back to the versions that the calendar had before it.
    undoing = _undoes_import(command)
    versions = CalendarSelection() if undoing else versions_of(store, meta, rows)
    rows += versions.rows
    named = {row.id for row in rows}
    orphans, unanchored = _commands_on(store, meta, {row.event_id for row in rows})
    rows = sorted({*rows, *orphans}, key=lambda row: row.position)
    forgotten = list(map(event_from, rows))
    events = [each.unmasked for each in forgotten]
    blanked = blanked_signals(store, meta, rows, logged.at)

    purge = Purge(meta.name, [row for row in unanchored if row.id not in named], blanked.rows)
    import_origin = UNDONE + logged.received.isoformat() if undoing else ""
    for row, event in zip(rows, events, strict=True):
        # A limit on messages must not take away the zone that the space's reminders are read in.
        gave_zone = command.expired and event.timezone == meta.timezone
        zone, occurrence = event.timezone if gave_zone else None, versions.cancelled.get(row.position)
        tombstone = Tombstone(space=meta.name, timezone=zone, occurrence=occurrence)
        origin = import_origin if row.imported else row.origin
        purge.events.append(_tombstone_row(row, tombstone, logged, origin))
    permanent = [*filter(is_undone, found), *versions.outlived]
    purge.events += [_tombstone_row(row, Tombstone(space=meta.name), logged, "") for row in permanent]
    purge.events = RecordRedactor(store, meta, forgotten).applied_to(purge.events)
    purge.rejects = blanked_rejects(store, meta.name, [event.wording for event in events])

    published = list(map(PublishedState.parse, published_state(unit.space)))
    meta.published_state = [
        json.dumps(each._replace(fingerprint="") if each.id in blanked.nodes else each) for each in published
    ]
    meta.events -= sum(event.in_graph for event in events)
    meta.purging = True
    dismissed = _still_dismissed(published, named)
    forgot = Forgot(
        space=meta.name, at=command.at, meta=command.meta, dismissed=dismissed, nudged=blanked.nudged
    )
    unit.append(replace(logged, event=forgot, body=forgot.canonical(), imported=None))
    _reserve(store, unit, versions.reserved_ids, logged)
    return purge


def _reserve(store: Store, unit: UnitOfWork, ids: list[str], cause: LoggedEvent) -> None:
    """Append a tombstone under each id that is free."""
    space = cause.event.space
    names, tombstone = {event_node_id(each): each for each in ids}, Tombstone(space=space)
    taken = store.known({space: list(names)}) if names else {}
    for node_id, name in names.items():
        if (space, node_id) not in taken:
            unit.append(LoggedEvent(tombstone, tombstone.canonical(), "", name, node_id, cause.received, ""))


def _commands_on(
    store: Store, meta: SpaceMeta, ids: Collection[str]
) -> tuple[list[EventRow], list[EventRow]]:
    """The commands whose node has no evidence left, and the others with the forgotten anchors blanked.

    An annotation may hold words from any of its evidence, so it is forgotten with any of it.
    """
    orphans, unanchored = [], []
    for row in log_of(store, meta):
        anchors = json.loads(row.anchors) if row.anchors else []
        left = ["" if each in ids else each for each in anchors]
        if left == anchors:
            continue
        # A full list holds only the latest evidence, so the node may have older evidence left.
        stands = any(left) or len(left) >= limits.EVIDENCE_IDS
        if stands and not isinstance(event_from(row).event, Annotation):
            unanchored.append(row._replace(anchors=json.dumps(left)))
        else:
            orphans.append(row)
    return orphans, unanchored


def _still_dismissed(published: list[PublishedState], gone: set[str]) -> list[list[str]]:
    """The remaining evidence of each dismissed intent that lost some, unless its dismissal is forgotten."""
    touched = [each.dismissal for each in published if not gone.isdisjoint(each.dismissal)]
    left = [[each for each in evidence if each not in gone] for by, *evidence in touched if by not in gone]
    return list(filter(None, left))


def _tombstone_row(row: EventRow, tombstone: Tombstone, cause: LoggedEvent, origin: str) -> EventRow:
    """The row keeps its node id, which keeps a resend out. An event id that is a digest is replaced."""
    unnamed = row.event_id.startswith(UNNAMED_PREFIX)
    event_id = f"{UNNAMED_PREFIX}forgotten-{row.position}" if unnamed else row.event_id
    now = cause.received.isoformat()
    return EventRow(row.position, row.id, event_id, "", now, origin, tombstone.canonical(), now, "")


def _undoes_import(command: Forget) -> bool:
    narrowing = command.events, command.thread, command.tag, command.types, command.since, command.until
    return bool(command.imported) and not any(narrowing)


def is_undone(stored: StoredDigest | EventRow) -> bool:
    return not stored.digest and stored.origin.startswith(UNDONE)


def redoes(logged: LoggedEvent, stored: StoredDigest | None) -> bool:
    """Whether the event repeats an undone import. A redelivered record arrived before the undo."""
    if not (logged.imported and stored and is_undone(stored)):
        return False
    return logged.received > datetime.fromisoformat(stored.origin.removeprefix(UNDONE))


def renamed(tombstone: EventRow) -> EventRow:
    """The tombstone under a new id, so that a repeated import can use the old one. Its position stays."""
    name = f"{UNNAMED_PREFIX}redone-{hash_of(tombstone.id, tombstone.origin, tombstone.position)}"
    return tombstone._replace(id=event_node_id(name), event_id=name, origin="")
