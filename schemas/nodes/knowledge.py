"""What is true, what was decided, and what is still open."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from nucleate.schemas.contract import Contract
from nucleate.schemas.events.records import Confidence, ConstraintVerdict, Relation
from nucleate.schemas.nodes.structure import EvidencedNode

__all__ = ["Constraint", "Decision", "Fact", "HistoryEntry", "Note", "Pattern", "State", "Tradeoff"]


class Fact(EvidencedNode):
    """A plain statement about someone or something. Its title is the three parts as a sentence."""

    type: Literal["fact"] = "fact"
    status: Literal["holds", "ended", "corrected"]
    subject: str
    predicate: str
    object: str
    valid_from: datetime
    valid_until: datetime | None = Field(default=None, description="Exclusive.")
    learned_at: datetime = Field(description="The space's time when it first heard of it.")
    ended_by: str | None = Field(default=None, description="The id of the event that ended it.")


class State(EvidencedNode):
    """A passing condition."""

    type: Literal["state"] = "state"
    status: Literal["holds", "resolved", "expired", "corrected"]
    subject: str
    text: str
    expires_at: datetime


class Pattern(EvidencedNode):
    """Something that someone has reported doing on several days."""

    type: Literal["pattern"] = "pattern"
    subject: str
    days: int
    rhythm: str


class Note(EvidencedNode):
    """A pinned note, or a correction."""

    type: Literal["pin", "correction"]
    status: Literal["holds", "lifted", "corrected"]
    replaces: list[str] = Field(default=[], description="Ids of the events that a correction makes wrong.")


class HistoryEntry(Contract):
    """One time that a decision was stated, a tradeoff came up, or a constraint was put to the test."""

    at: datetime
    event: str
    agent: str | None = None
    what: Literal["stated", "engaged"] | Relation | ConstraintVerdict
    text: str
    confidence: Confidence | None = None


class Position(EvidencedNode):
    """Its title is its summary."""

    topic: str
    context: str = Field(description="Why it is so, or where it came from.")
    agent: str | None = Field(default=None, description="Who first stated it.")
    history: list[HistoryEntry] = Field(description="The latest 20 entries, oldest first.")


class Decision(Position):
    type: Literal["decision"] = "decision"
    status: Literal["holds", "shifted", "reversed", "corrected"]
    confidence: Confidence
    previous: str | None = Field(default=None, description="The decision that it shifted or reversed.")


class Tradeoff(Position):
    type: Literal["tradeoff"] = "tradeoff"
    status: Literal["open", "resolved", "corrected"]
    poles: list[str]
    engagements: int = Field(description="In how many sittings it has come up.")
    recurring: bool
    resolution: str | None = Field(default=None, description="The summary of the decision that resolved it.")
    decision: str | None = None


class Constraint(Position):
    type: Literal["constraint"] = "constraint"
    status: Literal["holds", "replaced", "lifted", "corrected"]
    limit: tuple[Literal["<", "<=", ">", ">="], float, str] | None = Field(
        default=None, description="A comparison, an amount and its unit."
    )
    held: int
    broke: int


KnowledgeNode = Fact | State | Pattern | Note | Decision | Tradeoff | Constraint
