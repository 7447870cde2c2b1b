"""Finding calendar entries, and their occurrences."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from heapq import merge
from itertools import islice

from nucleate.graph.nodes.time import StoredTime
from nucleate.graph.ordered import Ordered
from nucleate.graph.recurrence import Occurrence, occurrences
from nucleate.graph.space import Index
from nucleate.graph.zones import zone_or_offset
from nucleate.language.verbs import root_of
from nucleate.language.wordlists import EMPTY_WORDS
from nucleate.language.words import split_words

WEEK = timedelta(days=7)
FIRST_WEEK = datetime(2001, 1, 1, tzinfo=UTC)
WEEKS_KEPT = 256
OCCURRENCES_A_WEEK = 50
"""How many of one series are looked at for clashes and context."""

TITLE_CHARACTERS = 200
NAMESAKES = 64


def roots_of(title: str) -> set[str]:
    words = split_words(title[:TITLE_CHARACTERS])
    return {root_of(word.removesuffix("'s")) for word in words if word not in EMPTY_WORDS}


def _order(occurrence: Occurrence) -> tuple[datetime, str]:
    return occurrence.start, occurrence.entry.uid


class Entries(Index[StoredTime]):
    """Short single entries are kept in order of start. Series are expanded on demand, a week at a time."""

    of = StoredTime

    def __init__(self) -> None:
        self.by_uid: dict[str, dict[date | None, StoredTime]] = {}
        self._singles = Ordered()
        self._series: dict[str, dict[int, list[Occurrence]]] = {}
        self._by_root: dict[str, Ordered] = {}
        self._roots: dict[str, set[str]] = {}

    def put(self, node: StoredTime) -> None:
        if node.entry:
            self.by_uid.setdefault(node.entry.uid, {})[node.entry.recurrence_id] = node
            self._file(node.entry.uid)

    def drop(self, node: StoredTime) -> None:
        if node.entry:
            self.by_uid[node.entry.uid].pop(node.entry.recurrence_id, None)
            self._file(node.entry.uid)

    def _file(self, uid: str) -> None:
        versions = self.by_uid[uid]
        main = versions.get(None)
        entry, start = (main.entry, main.start) if main else (None, None)
        plain = entry and len(versions) == 1 and not (entry.rrule or entry.rdates)
        single = plain and start and main and (main.end or start) - start <= WEEK
        self._singles.place(uid, start.timestamp() if single and start else None)
        self._series.pop(uid, None)
        if versions and not single:
            self._series[uid] = {}
        for root in self._roots.pop(uid, ()):
            self._by_root[root].place(uid, None)
        if entry and start and entry.kind == "event":
            self._roots[uid] = roots_of(entry.title)
            for root in self._roots[uid]:
                self._by_root.setdefault(root, Ordered()).place(
                    uid, start.timestamp() if single else float("inf")
                )

    def node_of(self, occurrence: Occurrence) -> StoredTime:
        return self.by_uid[occurrence.entry.uid][occurrence.entry.recurrence_id]

    def of_entry(self, uid: str, start: datetime, end: datetime | None = None) -> Iterator[Occurrence]:
        nodes = self.by_uid.get(uid)
        if not nodes:
            return iter(())
        lead = nodes.get(None) or min(nodes.values(), key=lambda node: node.id)
        versions = [node.entry for node in sorted(nodes.values(), key=lambda node: node.id) if node.entry]
        return occurrences(versions, zone_or_offset(lead.zone, lead.revised_at or start), start, end)

    def first_after(self, uid: str, moment: datetime) -> Occurrence | None:
        return next(
            (each for each in self.of_entry(uid, moment) if each.start >= moment or each.all_day), None
        )

    def between(self, start: datetime, end: datetime) -> Iterator[Occurrence]:
        """Every occurrence that overlaps the span, by start."""
        uids = [*self._singles.between((start - WEEK).timestamp(), end.timestamp()), *self._series]
        return merge(*(self.of_entry(uid, start, end) for uid in uids), key=_order)

    def around(self, start: datetime, end: datetime) -> list[Occurrence]:
        """The same for a span of at most a week, at a bounded cost for each series."""
        end = min(end, start + WEEK)
        singles = self._singles.between((start - WEEK).timestamp(), end.timestamp())
        found = [each for uid in singles for each in self._single(uid, start, end)]
        weeks = sorted({(moment - FIRST_WEEK) // WEEK for moment in (start, end)})
        for uid in self._series:
            near = {each.original: each for week in weeks for each in self._week(uid, week)}
            found += [each for each in near.values() if each.reaches(start) and each.start < end]
        return sorted(found, key=_order)

    def _single(self, uid: str, start: datetime, end: datetime) -> Iterator[Occurrence]:
        node = self.by_uid[uid][None]
        over = node.end is not None and node.end < start and not node.all_day
        return iter(()) if over else self.of_entry(uid, start, end)

    def _week(self, uid: str, week: int) -> list[Occurrence]:
        kept = self._series[uid]
        if week not in kept:
            if len(kept) >= WEEKS_KEPT:
                kept.clear()
            start = FIRST_WEEK + week * WEEK
            kept[week] = list(islice(self.of_entry(uid, start, start + WEEK), OCCURRENCES_A_WEEK))
        return kept[week]

    def named(self, roots: set[str], start: datetime, end: datetime) -> str | None:
        """The uid of the entry in this span whose title shares most of these roots; of equals, the next."""
        uids = {
            uid
            for order in filter(None, map(self._by_root.get, roots))
            for uid in (
                *order.between((start - WEEK).timestamp(), end.timestamp())[:NAMESAKES],
                *order.last(NAMESAKES),
            )
        }
        coming = [each for uid in uids if (each := self.first_after(uid, start)) and each.start < end]
        best = min(
            coming, key=lambda each: (-len(roots & self._roots[each.entry.uid]), *_order(each)), default=None
        )
        return best and best.entry.uid
