"""Finding calendar entries."""

from bisect import bisect_left, insort
from datetime import UTC, date, datetime, time, tzinfo

from nucleate.graph.nodes.time import StoredTime
from nucleate.graph.space import Index
from nucleate.schemas import Calendar
from nucleate.schemas.moments import as_stored

EntryKey = tuple[str, date | None]


def key_of(entry: Calendar) -> EntryKey:
    return entry.uid, entry.recurrence_id


def instant(moment: date | None, zone: tzinfo) -> datetime | None:
    """Place a date or a floating time in a zone."""
    if moment is None:
        return None
    clock = moment if isinstance(moment, datetime) else datetime.combine(moment, time())
    return clock if clock.tzinfo else as_stored(clock.replace(tzinfo=zone))


class Entries(Index[StoredTime]):
    """Calendar entries by their key, and by when they start."""

    of = StoredTime

    def __init__(self) -> None:
        self.by_key: dict[EntryKey, StoredTime] = {}
        self._starts: dict[str, datetime] = {}
        self._in_order: list[tuple[datetime, str]] = []

    def put(self, node: StoredTime) -> None:
        if node.entry:
            self.drop(node)
            self.by_key[key_of(node.entry)] = node
            if node.start and node.entry.status not in ("cancelled", "completed"):
                self._starts[node.id] = node.start.astimezone(UTC)
                insort(self._in_order, (self._starts[node.id], node.id))

    def drop(self, node: StoredTime) -> None:
        if node.entry:
            self.by_key.pop(key_of(node.entry), None)
        if start := self._starts.pop(node.id, None):
            del self._in_order[bisect_left(self._in_order, (start, node.id))]

    def starting(self, start: datetime, end: datetime) -> list[str]:
        """The ids of the entries that still stand and start in this span, earliest first."""
        first, last = (bisect_left(self._in_order, (bound, "")) for bound in (start, end))
        return [node_id for _, node_id in self._in_order[first:last]]
