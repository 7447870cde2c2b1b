"""Which events a `forget` removes: those that it names, and those that must go with them.

These are the later parts of a message or note that an import split, and the older versions of a calendar
entry, which would otherwise take the place of the forgotten one.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import NamedTuple

from nucleate.graph.core.ids import event_node_id, hash_of
from nucleate.graph.core.log import CancelledOccurrence, Forgot, Tombstone
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import EventRow
from nucleate.schemas import Activity, Calendar, Chat, Erase, Forget, Rebuild
from nucleate.streams.core.codec import event_from
from nucleate.streams.core.pages import log_of

IDS_NAMED = 5

SHORTEST_SHARE = 1 / 4
"""The least share of the size limit that a split part has: half, less the stripped white space."""

MESSAGE_CHARACTERS = 32_000
"""Even when every character needs an escape, this many fit in an event."""
SECTION_CHARACTERS = 4000
HEADING = re.compile(r" {0,3}#{1,6}[ \t]+\S")

ID_PREFIX = "followed-"


class SelectionError(Exception):
    """The space does not have what a `forget` names."""


class EntryVersion(NamedTuple):
    """A version of a calendar entry. Versions sort as the fold ranks them, with the winner last."""

    sequence: int
    at: datetime
    row: EventRow
    entry: Calendar


@dataclass
class CalendarSelection:
    rows: list[EventRow] = field(default_factory=list)
    """The further versions to forget."""

    cancelled: dict[int, CancelledOccurrence] = field(default_factory=dict)
    """By log position, the occurrence that a tombstone must keep out of a series that stays."""

    outlived: list[EventRow] = field(default_factory=list)
    """The tombstones that kept an occurrence out of a series that is now forgotten."""

    reserved_ids: list[str] = field(default_factory=list)
    """The ids under which a followed calendar would send the entries again."""


def selected(store: Store, meta: SpaceMeta, command: Forget) -> list[EventRow]:
    """The rows that the command selects. An id may name a tombstone, and brings a message's later parts."""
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
    return [*found, *_later_parts(store, meta, found)] if named else found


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


def _later_parts(store: Store, meta: SpaceMeta, named: Sequence[EventRow]) -> Iterator[EventRow]:
    """The other parts of the named events. Only imports split, so a producer's `ID#2` is never a part."""
    firsts = {row.event_id: row for row in named if row.imported or row.forgotten}
    before: EventRow | None = None
    for row in log_of(store, meta) if firsts else ():
        first = firsts.get(first_part_of(row.event_id) or "")
        is_part = bool(row.imported) and bool(
            (first and _continues_message(first, row)) or (before and _continues_note(before, row))
        )
        if is_part:
            yield row
        # Another writer's event may lie between two parts of a note.
        if row.imported:
            before = row if is_part or row.event_id in firsts else None


def _continues_message(first: EventRow, row: EventRow) -> bool:
    one, other = event_from(first).event, event_from(row).event
    if not isinstance(other, Chat) or other.tags != [row.event_id.partition(":")[0]]:
        return False
    return first.forgotten or (len(one.wording) >= SHORTEST_SHARE * MESSAGE_CHARACTERS and one.at == other.at)


def _continues_note(before: EventRow, row: EventRow) -> bool:
    """A section starts with a heading, unless it is the first of its file. Its parts have one origin."""
    one, other = event_from(before).event, event_from(row).event
    if not (isinstance(one, Activity) and isinstance(other, Activity) and row.event_id.startswith("note:")):
        return False
    return (
        (one.source, one.data, one.at, before.imported) == ("note", other.data, other.at, row.imported)
        and len(one.text) >= SHORTEST_SHARE * SECTION_CHARACTERS
        and (before.origin == row.origin or not HEADING.match(other.text))
    )


def first_part_of(event_id: str) -> str | None:
    """The id of the message that this would be a later part of, if an import had made it."""
    first, _, number = event_id.rpartition("#")
    return first if first and number.isdecimal() else None


def versions_of(store: Store, meta: SpaceMeta, selected: Sequence[EventRow]) -> CalendarSelection:
    """Forgetting an entry's current version forgets its older ones and, for a series, its exceptions."""
    events = (event_from(row).event for row in selected)
    uids = {event.uid for event in events if isinstance(event, Calendar)}
    entries: dict[str, dict[date | None, list[EntryVersion]]] = {uid: defaultdict(list) for uid in uids}
    tombstones: dict[str, list[EventRow]] = defaultdict(list)
    for row in log_of(store, meta) if uids else ():
        logged = event_from(row)
        if isinstance(entry := logged.event, Calendar) and entry.uid in uids:
            entries[entry.uid][entry.recurrence_id].append(
                EntryVersion(entry.sequence, logged.at, row, entry)
            )
        elif isinstance(entry, Tombstone) and entry.occurrence:
            tombstones[entry.occurrence.uid].append(row)
    found, positions = CalendarSelection(), {row.position for row in selected}
    for uid in sorted(uids):
        series = entries[uid].get(None)
        whole = series is not None and max(series).row.position in positions
        if whole:
            found.outlived += tombstones[uid]
        for versions in map(sorted, entries[uid].values()):
            if whole or versions[-1].row.position in positions:
                found.rows += [each.row for each in versions]
                _prevent_return(found, versions[-1], series_stays=series is not None and not whole)
    return found


def _prevent_return(found: CalendarSelection, last: EntryVersion, *, series_stays: bool) -> None:
    entry = last.entry
    if name := first_sighting_id(last.row.event_id):
        found.reserved_ids.append(name)
    if entry.recurrence_id and series_stays:
        kept = entry.model_dump(
            include={"uid", "recurrence_id", "this_and_future", "sequence", "zone", "kind"}
        )
        found.cancelled[last.row.position] = CancelledOccurrence(**kept, at=last.at)


def first_sighting_id(event_id: str) -> str | None:
    """The id that a followed entry with this event's content gets in a space that lacks the entry."""
    stem, _, _ = event_id.rpartition("-")
    return f"{stem}-{hash_of(None)}" if stem.startswith(ID_PREFIX) else None
