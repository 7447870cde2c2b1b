"""The further events into which an import split one long message, or one long section of a note."""

import re
from collections.abc import Iterator, Sequence

from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import EventRow
from nucleate.schemas import Activity, Chat
from nucleate.streams.core.codec import event_from
from nucleate.streams.core.pages import log_of

SHORTEST_SHARE = 1 / 4
"""A cut is made in the second half of the limit, and then white space is stripped."""

MESSAGE_CHARACTERS = 32_000
"""Even when every character needs an escape, this many fit in an event."""
SECTION_CHARACTERS = 4000
HEADING = re.compile(r" {0,3}#{1,6}[ \t]+\S")


def later_parts(store: Store, meta: SpaceMeta, named: Sequence[EventRow]) -> Iterator[EventRow]:
    """Only an import splits, so an event that a producer named `ID#2` is never one."""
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
