"""Forgetting a version of a calendar entry, without an older version or the series taking its place."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import NamedTuple

from nucleate.graph.core.ids import hash_of
from nucleate.graph.core.log import CancelledOccurrence, Tombstone
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import EventRow
from nucleate.schemas import Calendar
from nucleate.streams.core.codec import event_from
from nucleate.streams.core.pages import log_of

ID_PREFIX = "followed-"


class Version(NamedTuple):
    """They sort as the fold ranks them, the winner last."""

    sequence: int
    at: datetime
    row: EventRow
    entry: Calendar


@dataclass
class Versions:
    rows: list[EventRow] = field(default_factory=list)
    """The further versions to forget."""

    cancelled: dict[int, CancelledOccurrence] = field(default_factory=dict)
    """By position, what a tombstone must keep out of a series that stays."""

    outlived: list[EventRow] = field(default_factory=list)
    """The tombstones that did so for a series that is now forgotten."""

    reserved_ids: list[str] = field(default_factory=list)
    """The ids under which a followed calendar would send the entries again."""


def versions_of(store: Store, meta: SpaceMeta, selected: Sequence[EventRow]) -> Versions:
    """The current version takes those that it replaced, and that of a series takes its exceptions too."""
    events = (event_from(row).event for row in selected)
    uids = {event.uid for event in events if isinstance(event, Calendar)}
    entries: dict[str, dict[date | None, list[Version]]] = {uid: defaultdict(list) for uid in uids}
    tombstones: dict[str, list[EventRow]] = defaultdict(list)
    for row in log_of(store, meta) if uids else ():
        logged = event_from(row)
        if isinstance(entry := logged.event, Calendar) and entry.uid in uids:
            entries[entry.uid][entry.recurrence_id].append(Version(entry.sequence, logged.at, row, entry))
        elif isinstance(entry, Tombstone) and entry.occurrence:
            tombstones[entry.occurrence.uid].append(row)
    found, positions = Versions(), {row.position for row in selected}
    for uid in sorted(uids):
        series = entries[uid].get(None)
        whole = series is not None and max(series).row.position in positions
        if whole:
            found.outlived += tombstones[uid]
        for versions in map(sorted, entries[uid].values()):
            if whole or versions[-1].row.position in positions:
                found.rows += [each.row for each in versions]
                _keep_out(found, versions[-1], series_stays=series is not None and not whole)
    return found


def _keep_out(found: Versions, last: Version, *, series_stays: bool) -> None:
    entry = last.entry
    if name := first_sighting_id(last.row.event_id):
        found.reserved_ids.append(name)
    if entry.recurrence_id and series_stays:
        kept = entry.model_dump(include={"uid", "recurrence_id", "sequence", "zone", "kind"})
        found.cancelled[last.row.position] = CancelledOccurrence(**kept, at=last.at)


def first_sighting_id(event_id: str) -> str | None:
    """The id that a followed entry with this event's content gets in a space that lacks the entry."""
    stem, _, _ = event_id.rpartition("-")
    return f"{stem}-{hash_of(None)}" if stem.startswith(ID_PREFIX) else None
