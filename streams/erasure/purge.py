"""The first transaction of a `forget` or an `erase`. A refold does the rest."""

from dataclasses import dataclass, field

from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import Commit, EventRow, RejectRow, SignalRow, SpaceWrite
from nucleate.schemas import Erase, Forget
from nucleate.streams.core.unit_of_work import UnitOfWork
from nucleate.streams.erasure.redaction import names_space

WIPED_ROWS = 1000


def purges(logged: LoggedEvent) -> bool:
    return isinstance(logged.event, Forget | Erase)


@dataclass
class Purge:
    """The stored rows of one space that a command replaces or removes."""

    space: str
    events: list[EventRow] = field(default_factory=list)
    signals: list[SignalRow] = field(default_factory=list)
    rejects: list[RejectRow] = field(default_factory=list)
    removed_rejects: list[str] = field(default_factory=list)
    erases: bool = False

    def join(self, commit: Commit) -> None:
        """Add these changes to the commit that accepts the command."""
        (write,) = (each for each in commit.spaces if each.meta.name == self.space)
        write.rewritten_events, write.rewritten_signals = self.events, self.signals
        commit.rejects += self.rejects
        commit.removed_rejects += self.removed_rejects

    def amend(self, signals: list[SignalRow], rejects: list[RejectRow]) -> None:
        """Apply these changes, in place, to copies of rows that are waiting to be relayed."""
        by_seq = {(row.space, row.seq): row for row in self.signals}
        by_id, removed = {row.id: row for row in self.rejects}, set(self.removed_rejects)
        kept = [row for row in signals if not (self.erases and row.space == self.space)]
        signals[:] = [by_seq.get((row.space, row.seq), row) for row in kept]
        rejects[:] = [by_id.get(row.id, row) for row in rejects if row.id not in removed]


def erase(store: Store, unit: UnitOfWork, logged: LoggedEvent) -> Purge:
    """Append an `erase` to the unit of work, and return what else its commit must do."""
    unit.append(logged)
    meta = unit.space.meta
    meta.erased, meta.purging = meta.position, True
    meta.folded = meta.announced = meta.start
    meta.events, meta.last_tick, meta.published_state = 0, None, None
    meta.oldest, meta.exempt, meta.rereading = None, {}, None
    rejects = store.rejects_of(meta.name) + [
        row for row in store.rejects_of(None) if names_space(row, meta.name)
    ]
    return Purge(meta.name, removed_rejects=[row.id for row in rejects], erases=True)


def wipe(store: Store, write: SpaceWrite) -> SpaceWrite:
    """Add one batch of deletions to the write. Nothing is folded until the last, so every signal is old."""
    meta = write.meta
    write.removed_signals = [row.seq for row in store.signals(meta.name, 0, WIPED_ROWS)]
    if len(write.removed_signals) < WIPED_ROWS:
        until = min(meta.wiped + WIPED_ROWS, meta.start)
        write.removed_events, meta.wiped = list(range(meta.wiped + 1, until + 1)), until
    return write
