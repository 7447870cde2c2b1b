"""Calendar entries and deadlines as nodes, and the index that finds their occurrences."""

from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime, timedelta
from heapq import heappop, heappush, merge
from itertools import islice
from operator import attrgetter
from typing import Literal

from nucleate.graph.calendar.recurrence.occurrence import EntryVersions, Occurrence, as_written
from nucleate.graph.calendar.recurrence.slots import Slot, Slots, slots_of
from nucleate.graph.calendar.recurrence.spans import micros
from nucleate.graph.core.clock import instant, zone_or_offset
from nucleate.graph.core.indexes import SortedIds
from nucleate.graph.core.node import StoredNode
from nucleate.graph.core.space import Index
from nucleate.graph.core.step import Step, cached_per_step
from nucleate.language.lexicon import EMPTY_WORDS, root_of
from nucleate.language.text import split_words
from nucleate.schemas import Calendar, Time

WEEK = timedelta(days=7)
FIRST_WEEK = datetime(2001, 1, 1, tzinfo=UTC)
CACHED_WEEKS = 256
OCCURRENCES_PER_WEEK = 50
"""How many occurrences of one series are considered for clashes and for the context."""

LONGEST_CLASHING = timedelta(days=1)
"""An entry this long, such as a conference or a week on call, clashes with nothing."""

TITLE_CHARACTERS = 200
ENTRIES_CHECKED_PER_WORD = 64
_BY_ID = attrgetter("id")


class StoredTime(StoredNode, Time):
    prefix = "t-"
    public = Time

    type: Literal["time"] = "time"
    entry: Calendar | None = None
    """The winning version of a calendar entry."""

    event_id: str | None = None
    revised_at: datetime | None = None
    zone: str | None = None
    cluster: str | None = None


def roots_of(title: str) -> set[str]:
    words = split_words(title[:TITLE_CHARACTERS])
    return {root_of(word.removesuffix("'s")) for word in words if word not in EMPTY_WORDS}


def _order(occurrence: Occurrence) -> tuple[datetime, str]:
    return occurrence.start, occurrence.entry.uid


def takes_time(occurrence: Occurrence) -> bool:
    return (
        occurrence.entry.kind == "event"
        and not occurrence.all_day
        and timedelta() < occurrence.end - occurrence.start < LONGEST_CLASHING
    )


class Entries(Index[StoredTime]):
    """Indexes entries by when they can take place. A series is expanded on demand, a week at a time."""

    of = StoredTime

    def __init__(self) -> None:
        self.by_uid: dict[str, dict[date | None, StoredTime]] = {}
        self._versions: dict[str, EntryVersions] = {}
        self._masters: dict[str, StoredTime] = {}
        self._singles = SortedIds()
        self._series: dict[str, dict[int, list[Occurrence]]] = {}
        self._busy, self._free = Slots(), Slots()
        self._slots: dict[tuple[str, date | None], tuple[Slots, list[Slot]]] = {}
        self._by_root: dict[str, SortedIds] = {}
        self._roots: dict[str, set[str]] = {}

    def put(self, node: StoredTime) -> None:
        if node.entry:
            uid = node.entry.uid
            nodes = self.by_uid.setdefault(uid, {})
            nodes[node.entry.recurrence_id] = node
            self._masters[uid] = nodes.get(None) or min(node, self._masters.get(uid, node), key=_BY_ID)
            self._reindex(uid, node.entry.recurrence_id)

    def drop(self, node: StoredTime) -> None:
        if node.entry:
            raise ValueError(
                "A calendar entry is never removed from a space: save a cancelled version of it."
            )

    def _reindex(self, uid: str, recurrence_id: date | None) -> None:
        """Every version is read in the master's zone, so all are indexed again only if that zone changes."""
        master, changed = self._masters[uid], [recurrence_id]
        assert master.revised_at
        zone = zone_or_offset(master.zone, master.revised_at)
        if uid not in self._versions or self._versions[uid].zone != zone:
            self._versions[uid] = EntryVersions(zone)
            changed = list(self.by_uid[uid])
        for each in changed:
            self._index_version(uid, each)
        self._index_entry(uid)

    def _index_version(self, uid: str, recurrence_id: date | None) -> None:
        versions, entry = self._versions[uid], self.by_uid[uid][recurrence_id].entry
        assert entry
        index, slots = self._slots.pop((uid, recurrence_id), (self._free, []))
        for slot in slots:
            index.remove(slot, uid)
        versions.put(entry)
        if entry.kind == "event" and (written := as_written(entry, versions.zone)):
            index = self._busy if takes_time(written) else self._free
            slots = list(slots_of(written, None if recurrence_id else versions.series))
            self._slots[uid, recurrence_id] = index, slots
            for slot in slots:
                index.add(slot, uid)

    def _index_entry(self, uid: str) -> None:
        versions = self.by_uid[uid]
        main = versions.get(None)
        entry, start = (main.entry, main.start) if main else (None, None)
        plain = entry and len(versions) == 1 and not (entry.rrule or entry.rdates)
        single = plain and start and main and (main.end or start) - start <= WEEK
        self._singles.place(uid, start.timestamp() if single and start else None)
        self._series.pop(uid, None)
        if not single:
            self._series[uid] = {}
        for root in self._roots.pop(uid, ()):
            self._by_root[root].place(uid, None)
        if entry and start and entry.kind == "event":
            self._roots[uid] = roots_of(entry.title)
            for root in self._roots[uid]:
                self._by_root.setdefault(root, SortedIds()).place(
                    uid, start.timestamp() if single else float("inf")
                )

    def node_of(self, occurrence: Occurrence) -> StoredTime:
        return self.by_uid[occurrence.entry.uid][occurrence.entry.recurrence_id]

    def of_entry(self, uid: str, start: datetime, end: datetime | None = None) -> Iterator[Occurrence]:
        return self._versions[uid].occurrences(start, end) if uid in self._versions else iter(())

    def first_after(self, uid: str, moment: datetime) -> Occurrence | None:
        return next(
            (each for each in self.of_entry(uid, moment) if each.start >= moment or each.all_day), None
        )

    def between(self, start: datetime, end: datetime) -> Iterator[Occurrence]:
        """Yield every occurrence that overlaps the span, in order of start."""
        uids = [*self._singles.between((start - WEEK).timestamp(), end.timestamp()), *self._series]
        return merge(*(self.of_entry(uid, start, end) for uid in uids), key=_order)

    def around(self, start: datetime, end: datetime) -> Iterator[Occurrence]:
        """Yield the events in a span of at most a week, in order of start. Entries are expanded lazily."""
        end = min(end, start + WEEK)
        candidates = merge(self._busy.candidates(start, end), self._free.candidates(start, end))
        return self._expand(candidates, start, end, lambda each: each.entry.kind == "event")

    def next_of_each(self, start: datetime, end: datetime) -> Iterator[Occurrence]:
        """Like `around`, but yield only the first occurrence of each entry."""
        seen = set()
        for each in self.around(start, end):
            if each.entry.uid not in seen:
                seen.add(each.entry.uid)
                yield each

    def first_clash(self, ours: Occurrence) -> Occurrence | None:
        """Return the earliest occurrence of another entry that overlaps this one."""
        others = (each for each in self._busy.candidates(ours.start, ours.end) if each[1] != ours.entry.uid)
        return next(self._expand(others, ours.start, ours.end, takes_time), None)

    def _expand(
        self,
        candidates: Iterator[tuple[int, str]],
        start: datetime,
        end: datetime,
        wanted: Callable[[Occurrence], bool],
    ) -> Iterator[Occurrence]:
        """Expand each candidate's entry, and hold an occurrence back while an earlier one may still come."""
        pending: list[tuple[tuple[int, str], int, Occurrence]] = []
        seen = set()
        for candidate in candidates:
            while pending and pending[0][0] < candidate:
                yield heappop(pending)[-1]
            if (uid := candidate[1]) not in seen:
                seen.add(uid)
                for number, each in enumerate(filter(wanted, self._near(uid, start, end))):
                    heappush(pending, ((micros(each.start), uid), number, each))
        while pending:
            yield heappop(pending)[-1]

    def _near(self, uid: str, start: datetime, end: datetime) -> Iterator[Occurrence]:
        if uid not in self._series:
            return self.of_entry(uid, start, end)
        weeks = sorted({(moment - FIRST_WEEK) // WEEK for moment in (start, end)})
        near = {each.original: each for week in weeks for each in self._week(uid, week)}
        return (each for each in near.values() if each.reaches(start) and each.start < end)

    def _week(self, uid: str, week: int) -> list[Occurrence]:
        cached = self._series[uid]
        if week not in cached:
            if len(cached) >= CACHED_WEEKS:
                cached.clear()
            start = FIRST_WEEK + week * WEEK
            cached[week] = list(islice(self.of_entry(uid, start, start + WEEK), OCCURRENCES_PER_WEEK))
        return cached[week]

    def named(self, roots: set[str], start: datetime, end: datetime) -> str | None:
        """Return the uid of the entry in the span whose title has most of the roots, earliest first."""
        uids = {
            uid
            for order in filter(None, map(self._by_root.get, roots))
            for uid in (
                *order.between((start - WEEK).timestamp(), end.timestamp())[:ENTRIES_CHECKED_PER_WORD],
                *order.last(ENTRIES_CHECKED_PER_WORD),
            )
        }
        coming = [each for uid in uids if (each := self.first_after(uid, start)) and each.start < end]
        best = min(
            coming, key=lambda each: (-len(roots & self._roots[each.entry.uid]), *_order(each)), default=None
        )
        return best and best.entry.uid


@cached_per_step
def version_before(step: Step[Calendar]) -> StoredTime | None:
    """Return the node that the entry had before this event. It is cached, so later rules see it too."""
    return step.space.index(Entries).by_uid.get(step.event.uid, {}).get(step.event.recurrence_id)


@cached_per_step
def version_wins(step: Step[Calendar]) -> bool:
    """Say whether the event replaces the stored version. The highest sequence wins, then the latest `at`."""
    known = version_before(step)
    return not (
        known and known.entry and (known.entry.sequence, known.revised_at) > (step.event.sequence, step.at)
    )


def save_entry(step: Step, node_id: str, entry: Calendar, revised_at: datetime, **fields: str | None) -> None:
    """Save the node that shows a version of an entry."""
    shown = {"id": node_id, "kind": "entry", "title": entry.title, "entry": entry, "revised_at": revised_at}
    node = StoredTime.model_validate(shown | fields | {"start": None, "end": None, "all_day": False})
    localize(node, entry.zone or step.zone_name)
    step.save(node)


def localize(node: StoredTime, zone_name: str | None) -> None:
    """Set a node's start and end by reading its entry's dates and floating times in a zone."""
    assert node.entry
    assert node.revised_at
    entry, zone = node.entry, zone_or_offset(zone_name, node.revised_at)
    start = (entry.due or entry.start) if entry.kind == "todo" else entry.start
    node.zone, node.all_day = zone_name, start is not None and not isinstance(start, datetime)
    node.start, node.end = (instant(each, zone) if each else None for each in (start, entry.end))
