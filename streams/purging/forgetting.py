"""Turning events into tombstones, with the commands that were only about them."""

import json
from collections.abc import Collection
from dataclasses import replace

from nucleate.graph.head import Head
from nucleate.graph.ids import UNNAMED_PREFIX
from nucleate.graph.log import LoggedEvent
from nucleate.graph.remains import Forgot, Tombstone
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import EventRow
from nucleate.graph.told import Told, told_of
from nucleate.schemas import Annotation, Forget, limits
from nucleate.streams.codec import event_from
from nucleate.streams.draft import Draft
from nucleate.streams.pages import log_of
from nucleate.streams.purging import Purge
from nucleate.streams.purging.rejects import blanked_rejects
from nucleate.streams.purging.selection import selected
from nucleate.streams.purging.signals import blanked_signals
from nucleate.streams.purging.words import words_in


def forget(store: Store, draft: Draft, logged: LoggedEvent) -> Purge:
    """Append a `forget` to the draft, and return what else its commit must do."""
    command, head = logged.event, draft.space.head
    assert isinstance(command, Forget)
    rows = selected(store, head, command)
    named = {row.id for row in rows}
    orphans, unanchored = _commands_on(store, head, {row.event_id for row in rows})
    rows = sorted({*rows, *orphans}, key=lambda row: row.position)
    events = [event_from(row).event for row in rows]
    words = {word for event in events for word in words_in(event.model_dump(exclude={"space", "type", "id"}))}
    signals, unheard = blanked_signals(store, head, rows, words, logged.at)
    tombstones = [_tombstone(head, row, logged) for row in rows]
    purge = Purge(head.name, [row for row in unanchored if row.id not in named] + tombstones, signals)
    purge.rejects = blanked_rejects(store, head.name, words)

    told = list(map(Told.parse, told_of(draft.space)))
    head.told = [json.dumps(each._replace(mark="") if each.id in unheard else each) for each in told]
    head.events -= sum(event.in_graph for event in events)
    head.purging = True
    kept = Forgot(space=head.name, at=command.at, meta=command.meta, dismissed=_still_dismissed(told, named))
    draft.append(replace(logged, event=kept, body=kept.canonical(), imported=None))
    return purge


def _commands_on(store: Store, head: Head, ids: Collection[str]) -> tuple[list[EventRow], list[EventRow]]:
    """The commands on a node that has no evidence left, and the others with those anchors blanked.

    An annotation may hold words of any of its evidence, so it goes with the first.
    """
    orphans, unanchored = [], []
    for row in log_of(store, head):
        anchors = json.loads(row.anchors) if row.anchors else []
        left = ["" if each in ids else each for each in anchors]
        if left == anchors:
            continue
        # A full list is only the latest of the evidence.
        stands = any(left) or len(left) >= limits.EVIDENCE_IDS
        if stands and not isinstance(event_from(row).event, Annotation):
            unanchored.append(row._replace(anchors=json.dumps(left)))
        else:
            orphans.append(row)
    return orphans, unanchored


def _still_dismissed(told: list[Told], gone: set[str]) -> list[list[str]]:
    """To forget the dismissal itself is to take it back."""
    touched = [each.dismissal for each in told if not gone.isdisjoint(each.dismissal)]
    left = [[each for each in evidence if each not in gone] for by, *evidence in touched if by not in gone]
    return list(filter(None, left))


def _tombstone(head: Head, row: EventRow, cause: LoggedEvent) -> EventRow:
    """The node id stays, since it is what keeps a resend out. An id that is a digest does not."""
    unnamed = row.event_id.startswith(UNNAMED_PREFIX)
    event_id = f"{UNNAMED_PREFIX}forgotten-{row.position}" if unnamed else row.event_id
    now, body = cause.received.isoformat(), Tombstone(space=head.name).canonical()
    return EventRow(
        row.position, row.id, event_id, "", now, "" if row.imported else row.origin, body, now, ""
    )
