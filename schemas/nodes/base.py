"""The graph, as readers see it."""

from datetime import datetime
from enum import StrEnum
from typing import Literal

from pydantic import ConfigDict, Field

from nucleate.schemas.contract import Contract

__all__ = ["Concept", "Edge", "EdgeType", "EventNode", "Intent", "Node", "Time"]

ConceptStatus = Literal["forming", "active", "cooling", "dormant", "merged"]
IntentKind = Literal["stated", "emergent", "routine"]
Priority = Literal["low", "normal", "high"]
IntentStatus = Literal["open", "in_progress", "snoozed", "done", "cancelled", "dismissed", "expired"]

LIVE_CONCEPTS: frozenset[ConceptStatus] = frozenset({"active", "cooling"})
LIVE_INTENTS: frozenset[IntentStatus] = frozenset({"open", "in_progress", "snoozed"})


class Node(Contract):
    """Any node. Fields that a later release adds are kept when an earlier one reads it."""

    model_config = ConfigDict(extra="allow")

    id: str
    type: str


class EventNode(Node):
    """An accepted event. It also has every other field that its producer sent."""

    type: Literal["event"] = "event"
    event_id: str = Field(description="The producer's id, as `evidence` names it.")
    event_type: str
    text: str
    at: datetime


class Concept(Node):
    """A cluster of related events. Below its threshold it is still `forming`."""

    type: Literal["concept"] = "concept"
    title: str
    status: ConceptStatus
    density: float = Field(description="As of the space's latest event or tick.")
    threshold: float
    size: int = Field(description="How many events are members.")
    first_at: datetime
    last_at: datetime
    crystallized_at: datetime | None = None
    why: str = ""
    emotion: float = Field(default=0.0, description="From 0 to 1. The higher, the slower it fades.")
    parent: str | None = Field(default=None, description="The broader concept that it is a part of.")
    merged_into: str | None = None
    evidence: list[str] = Field(description="Ids of the member events, oldest first.")


class Intent(Node):
    """Something unresolved that belongs on the owner's list."""

    type: Literal["intent"] = "intent"
    title: str
    kind: IntentKind
    status: IntentStatus = "open"
    priority: Priority = "normal"
    asked_by: str | None = Field(default=None, description="Who asked for it, unless the owner took it on.")
    due: datetime | None = Field(default=None, description="Of a routine, its next occurrence.")
    all_day: bool = Field(default=False, description="Only a day was named, and `due` is its last minute.")
    zone_guessed: bool = Field(default=False, description="`due` was read without a known time zone.")
    rule: str | None = Field(default=None, description="How a routine repeats, as an RFC 5545 rule.")
    missed: int = Field(default=0, description="Lapses of a routine since it was last done.")
    snoozed_until: datetime | None = None
    agent: str | None = Field(default=None, description="Who last started on it.")
    result: str | None = Field(default=None, description="What an agent last reported.")
    density: float = Field(description="When it crystallized.")
    threshold: float
    crystallized_at: datetime
    last_at: datetime
    why: str = Field(description="Why it was raised, in a plain sentence.")
    evidence: list[str] = Field(description="Ids of the events about it, oldest first.")
    closed_by: str | None = Field(default=None, description="The id of the event that closed it.")


class Time(Node):
    """A moment that matters: a deadline, or a calendar entry's first occurrence."""

    type: Literal["time"] = "time"
    kind: Literal["deadline", "entry"]
    title: str
    start: datetime | None
    end: datetime | None
    all_day: bool


class EdgeType(StrEnum):
    GROUNDS = "GROUNDS"
    CAUSES = "CAUSES"
    TRIGGERS = "TRIGGERS"
    REINFORCES = "REINFORCES"
    PART_OF = "PART_OF"
    DERIVED_FROM = "DERIVED_FROM"
    DEADLINE_FOR = "DEADLINE_FOR"
    RELATED_TO = "RELATED_TO"


EDGE_WEIGHTS = {
    EdgeType.GROUNDS: 0.9,
    EdgeType.CAUSES: 0.9,
    EdgeType.TRIGGERS: 0.8,
    EdgeType.REINFORCES: 0.7,
    EdgeType.PART_OF: 0.7,
    EdgeType.DERIVED_FROM: 0.6,
    EdgeType.DEADLINE_FOR: 0.6,
    EdgeType.RELATED_TO: 0.5,
}


class Edge(Contract):
    """A typed, weighted link between two nodes, named by their ids."""

    model_config = ConfigDict(frozen=True)

    source: str
    type: EdgeType
    target: str
    weight: float


CoreNode = EventNode | Concept | Intent | Time
