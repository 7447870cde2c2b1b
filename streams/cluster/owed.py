"""Which spaces are owed a snapshot, and which of those should have it now."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

QUIET_SECONDS = 1.0
OVERDUE_SECONDS = 5.0


class Debt(NamedTuple):
    since: float
    changed: float


class Owed:
    """While its lane has a backlog, a space may be about to change again. So its snapshot is put off, until
    it has been left alone for a while or has waited too long."""

    def __init__(self, backlogged: Callable[[str], bool]) -> None:
        self._backlogged = backlogged
        self.debts: dict[str, Debt] = {}

    def add(self, spaces: Iterable[str], now: float) -> None:
        for space in spaces:
            self.debts[space] = Debt(self.debts[space].since if space in self.debts else now, now)

    def due(self, now: float) -> list[str]:
        """Longest owed first, since those are the next to be evicted."""
        return [
            space
            for space, (since, changed) in self.debts.items()
            if now - changed >= QUIET_SECONDS or now - since >= OVERDUE_SECONDS or not self._backlogged(space)
        ]

    def strike(self, spaces: Iterable[str]) -> None:
        for space in spaces:
            self.debts.pop(space, None)
