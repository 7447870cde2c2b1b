"""Decisions, tradeoffs and constraints."""

from typing import Literal

from nucleate.graph.nodes.held import Held
from nucleate.language.stances import Bound
from nucleate.schemas import Constraint, Decision, HistoryEntry, Tradeoff
from nucleate.schemas.events.recording import Confidence


class StoredPosition(Held):
    topic: str
    named_topic: bool = False
    """The topic was given, and not read from the summary."""

    context: str = ""
    agent: str | None = None
    history: tuple[HistoryEntry, ...] = ()

    @property
    def caption(self) -> str:
        topic = f"{self.topic}: " if self.topic.lower() not in self.title.lower() else ""
        return f"{topic}{super().caption}" + (f". Why: {self.context}" if self.context else "")


class StoredDecision(StoredPosition):
    prefix = "decision-"
    public = Decision
    plural = "decisions"

    type: Literal["decision"] = "decision"
    confidence: Confidence = "held"
    previous: str | None = None


class StoredTradeoff(StoredPosition):
    prefix = "tradeoff-"
    public = Tradeoff
    plural = "tradeoffs"

    type: Literal["tradeoff"] = "tradeoff"
    status: str = "open"
    poles: tuple[str, ...]
    sitting: int = 0
    engagements: int = 0
    recurring: bool = False
    intent: str | None = None
    resolution: str | None = None
    decision: str | None = None

    @property
    def contradicted(self) -> bool:
        return self.status == "corrected"

    @property
    def caption(self) -> str:
        return super().caption + (f". Resolution: {self.resolution}" if self.resolution else "")


class StoredConstraint(StoredPosition):
    prefix = "constraint-"
    public = Constraint
    plural = "constraints"

    type: Literal["constraint"] = "constraint"
    limit: Bound | None = None
    held: int = 0
    broke: int = 0
