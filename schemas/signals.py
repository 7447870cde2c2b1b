"""What Nucleate says back: signals, rejects and receipts."""

from datetime import datetime
from typing import Literal

from pydantic import Field, JsonValue

from nucleate.schemas.contract import Contract
from nucleate.schemas.decoding import RejectCode
from nucleate.schemas.kinds import AnyNode
from nucleate.schemas.nodes import Priority

NudgeReason = Literal["new", "due_soon", "due", "overdue", "missed"]


class Nudge(Contract):
    """What to tell the owner now."""

    text: str = Field(description="A sentence that is ready to show.")
    reason: NudgeReason
    priority: Priority
    timezone: str = Field(description="The zone of `text`: an IANA name, or an offset if it was guessed.")
    stale_at: datetime = Field(description="Do not show it after this.")
    late: bool = Field(default=False, description="Nothing was running at its time, so it comes afterwards.")


class Signal(Contract):
    """A change that consumers may care about. A repeat is byte-identical, so `id` is enough to drop it."""

    id: str
    version: int = Field(default=1, description="Of this schema.")
    type: str = Field(examples=["intent.crystallized", "concept.crystallized"])
    space: str
    seq: int = Field(description="Counts the space's signals on both topics together, from 1.")
    at: datetime = Field(description="When the cause happened.")
    cause: str = Field(description="The id of the event that caused it.")
    historic: bool = Field(description="The cause happened over a day before it arrived.")
    node: AnyNode | None = None
    why: str
    density: float | None = Field(default=None, description="Of a crystallization.")
    threshold: float | None = Field(default=None, description="Of a crystallization.")
    nudge: Nudge | None = Field(default=None, description="Of `intent.nudge`.")
    evidence: list[str] = Field(default=[], description="Ids of the latest 20 events behind the node.")
    meta: dict[str, JsonValue] | None = Field(default=None, description="The cause's own.")


class Reject(Contract):
    """A record that was not folded, and why."""

    id: str
    origin: str = Field(description="Where the record was: topic:partition:offset, or file:line.")
    code: RejectCode
    reason: str
    record: str = Field(description="Its first 4 KiB. Bytes that are not UTF-8 are written as \\xNN.")
    space: str | None = None
    event_id: str | None = None


class Receipt(Contract):
    """What became of the events of one call."""

    accepted: list[str] = Field(default=[], description="Ids of the events that were new.")
    repeated: list[str] = Field(default=[], description="Ids of the events that the space already had.")
    rejected: list[Reject] = []
    signals: list[Signal] = []

    def add(self, other: "Receipt") -> None:
        """Take in the receipt of a later batch."""
        self.accepted += other.accepted
        self.repeated += other.repeated
        self.rejected += other.rejected
        self.signals += other.signals
