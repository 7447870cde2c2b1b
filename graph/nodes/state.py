"""Passing conditions, repeated behaviour, and notes."""

from datetime import date, datetime
from itertools import pairwise
from statistics import median_low
from typing import Literal

from nucleate.graph.knowledge import tuning
from nucleate.graph.nodes.held import Held
from nucleate.schemas import Node, Note, Pattern, State

RHYTHMS = {1: "most days", 7: "about weekly", 14: "about every other week", 30: "about monthly"}


class StoredState(Held):
    prefix = "state-"
    public = State
    plural = "states"

    type: Literal["state"] = "state"
    subject: str
    text: str
    expires_at: datetime


class StoredPattern(Held):
    prefix = "pattern-"
    public = Pattern
    plural = "patterns"

    type: Literal["pattern"] = "pattern"
    subject: str
    habit: str
    """What later reports of the same are found by."""

    days: int = 0
    dates: tuple[date, ...] = ()
    """The latest few."""

    @property
    def holds(self) -> bool:
        return self.status == "holds" and self.days >= tuning.PATTERN_DAYS

    @property
    def contradicted(self) -> bool:
        return self.status != "holds"

    @property
    def rhythm(self) -> str:
        gap = median_low([(later - earlier).days for earlier, later in pairwise(self.dates)] or [1])
        usual = (words for days, words in RHYTHMS.items() if abs(gap - days) <= days // 7)
        return next(usual, f"about every {gap} days")

    @property
    def caption(self) -> str:
        return f"{self.title} (on {self.days} days, {self.rhythm})" if self.holds else ""

    def view(self, now: datetime) -> Node | None:
        return super().view(now) if self.holds else None


class StoredPin(Held):
    prefix = "pin-"
    public = Note
    plural = "pins"

    type: Literal["pin"] = "pin"
    replaces: tuple[str, ...] = ()


class StoredCorrection(Held):
    prefix = "correction-"
    public = Note
    plural = "corrections"

    type: Literal["correction"] = "correction"
    replaces: tuple[str, ...] = ()

    @property
    def caption(self) -> str:
        """Recall gives the event itself."""
        return ""
