"""The first transaction of a `forget` or an `erase`. A refold does the rest."""

from dataclasses import dataclass, field

from nucleate.graph.log import LoggedEvent
from nucleate.graph.store.rows import Commit, EventRow, RejectRow, SignalRow
from nucleate.schemas import Erase, Forget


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
        """Become a part of the commit that accepts the command."""
        (write,) = commit.spaces
        write.rewritten_events, write.rewritten_signals = self.events, self.signals
        commit.rejects += self.rejects
        commit.removed_rejects += self.removed_rejects

    def amend(self, signals: list[SignalRow], rejects: list[RejectRow]) -> None:
        """Do the same, in place, to copies that are waiting to be relayed."""
        by_seq = {(row.space, row.seq): row for row in self.signals}
        by_id, removed = {row.id: row for row in self.rejects}, set(self.removed_rejects)
        kept = [row for row in signals if not (self.erases and row.space == self.space)]
        signals[:] = [by_seq.get((row.space, row.seq), row) for row in kept]
        rejects[:] = [by_id.get(row.id, row) for row in rejects if row.id not in removed]
