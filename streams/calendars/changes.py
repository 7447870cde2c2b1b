"""The events that bring a space's calendar in line with a copy.

All that is remembered of earlier copies is in the space: an entry's tag names its feed, and the id of
its winning event holds a digest of its content. So a restart, or a second process, comes to the same.
"""

from collections.abc import Collection, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from nucleate.graph.ids import hash_of
from nucleate.graph.nodes.time import StoredTime
from nucleate.graph.recurrence.occurrence import CLOSED, zone_of
from nucleate.graph.recurrence.versions import occurrences
from nucleate.graph.store.base import Store
from nucleate.graph.zones import instant
from nucleate.schemas import Calendar, limits
from nucleate.streams.calendars.copy import Copy, EntryKey
from nucleate.streams.calendars.feed import Feed
from nucleate.streams.codec import node_from

ID_PREFIX = "followed-"
DROPPED = "missing-from-feed"
"""The tag of an entry that was cancelled for being missing, which another feed may then take over."""

UNCOMPARED = {"id": None, "at": None, "sequence": 0, "space": ""}
"""Servers stamp these anew on each download."""

LAST_SEQUENCE = 2**63 - 1


class Winner(NamedTuple):
    """The version of an entry that wins in the space."""

    entry: Calendar
    event_id: str
    revised_at: datetime


def held_entries(store: Store, space: str) -> dict[EntryKey, Winner]:
    with store.reading(space):
        nodes = list(map(node_from, store.nodes(space, StoredTime.prefix)))
    return {
        (node.entry.uid, node.entry.recurrence_id): Winner(node.entry, node.event_id, node.revised_at)
        for node in nodes
        if isinstance(node, StoredTime) and node.entry and node.event_id and node.revised_at
    }


def changes(
    feed: Feed, copy: Copy, held: Mapping[EntryKey, Winner], others: Collection[str], now: datetime
) -> Iterator[Calendar]:
    """`others` are the tags of the space's other feeds. An entry that two have is left to the first."""
    listed_since = _listed_since(copy, now)
    missing = {
        key: _without(known.entry, copy)
        for key, known in held.items()
        if feed.tag in known.entry.tags and copy.lacks(key) and not _aged_out(known.entry, copy, listed_since)
    }
    for key, entry in (copy.entries | missing).items():
        known = held.get(key)
        if known and _is_settled(known.entry, entry, others, missing=key in missing):
            continue
        tags = [feed.tag, *sorted(set(entry.tags) - {feed.tag})][: limits.TAGS]
        entry = entry.model_copy(update={"tags": tags})
        stem = f"{ID_PREFIX}{_digest(entry)}-"
        if not (known and known.event_id.startswith(stem)):
            # Naming it after its predecessor tells a restored version from the first, which is stored.
            name = stem + hash_of(known and known.event_id)
            yield entry.model_copy(update={"id": name} | _precedence(entry, known, now))


def first_sighting_id(event_id: str) -> str | None:
    """The id that a followed entry with this event's content gets in a space that lacks the entry."""
    stem, _, _ = event_id.rpartition("-")
    return f"{stem}-{hash_of(None)}" if stem.startswith(ID_PREFIX) else None


def _listed_since(copy: Copy, now: datetime) -> datetime:
    """How far back the copy certainly reaches. A series does not tell, since it is listed until it ends."""
    singles = (
        each for each in copy.entries.values() if not (each.rrule or each.rdates or each.recurrence_id)
    )
    ends = ((each.end or each.start, zone_of(each, UTC)) for each in singles if each.kind == "event")
    return min([now, *(instant(end, zone) for end, zone in ends if end)])


def _aged_out(entry: Calendar, copy: Copy, listed_since: datetime) -> bool:
    """Many servers list only the last few weeks. What is older than that took place all the same."""
    if entry.kind != "event" or (entry.uid, None) in copy.entries:
        return False
    return next(occurrences([entry], UTC, listed_since), None) is None


def _is_settled(known: Calendar, entry: Calendar, others: Collection[str], *, missing: bool) -> bool:
    if any(tag in others for tag in known.tags):
        return DROPPED not in known.tags
    return missing and known.status in CLOSED and entry.status in CLOSED


def _without(entry: Calendar, copy: Copy) -> Calendar:
    """What becomes of a missing entry. A missing exception gives its occurrence back to the series."""
    series = copy.entries.get((entry.uid, None))
    if series and series.kind == "event" and (named := entry.recurrence_id):
        start = instant(named, zone_of(series, UTC))
        for each in occurrences([series], UTC, start, start + timedelta(seconds=1)):
            if each.original == start:
                times = {"recurrence_id": named, "start": named, "end": named + (each.end - each.start)}
                return series.model_copy(update=times | {"rrule": None, "rdates": [], "exdates": []})
    return entry.model_copy(update={"status": "cancelled", "tags": [*entry.tags[: limits.TAGS - 1], DROPPED]})


def _digest(entry: Calendar) -> str:
    return hash_of(entry.model_copy(update=UNCOMPARED | {"attendees": sorted(entry.attendees)}).canonical())


def _precedence(entry: Calendar, known: Winner | None, now: datetime) -> dict[str, object]:
    """A change must win whatever its stamps say. Without `at` it is as new as its arrival."""
    if known is None:
        return {"at": entry.at if entry.at and entry.at < now - limits.HISTORIC_AGE else None}
    return {"at": None, "sequence": max(entry.sequence, min(known.entry.sequence + 1, LAST_SEQUENCE))}
