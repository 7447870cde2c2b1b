"""What Nucleate says back: signals, rejects and receipts."""

from datetime import UTC, datetime, timedelta
from typing import Literal

from pydantic import Field, JsonValue

from nucleate.schemas.contract import Contract
from nucleate.schemas.decoding import RejectCode
from nucleate.schemas.nodes.base import Priority
from nucleate.schemas.nodes.union import AnyNode

NudgeReason = Literal["new", "due_soon", "due", "overdue", "missed"]
CopyPlace = Literal["kafka", "neo4j_log", "neo4j_store", "redis", "source"]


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


class Copy(Contract):
    """A server's files, in which forgotten text can outlast the `forget`."""

    place: CopyPlace
    until: datetime | None = Field(default=None, description="Null where no time can be promised.")
    why: str


class Deletion(Contract):
    """When what was forgotten or erased leaves a cluster's files, if workers and consumers keep running."""

    gone_by: datetime | None = Field(
        description="From Nucleate's topics, Neo4j's log and Redis. Null if one of them has no `until`."
    )
    copies: list[Copy]

    def describe(self) -> str:
        """The same in sentences."""
        reasons = [each.why for each in self.copies if each.until is None]
        if self.gone_by:
            promise = (
                "It will be gone from Nucleate's Kafka topics, Neo4j's transaction log and Redis's files "
                f"by {_minute_after(self.gone_by)}, if a worker runs and consumers keep reading."
            )
            return " ".join([promise, *reasons])
        kafka = [
            f"It will be gone from Nucleate's Kafka topics by {_minute_after(each.until)}."
            for each in self.copies
            if each.place == "kafka" and each.until
        ]
        return " ".join(["No date can be promised by which it leaves the servers' files.", *reasons, *kafka])


def _minute_after(moment: datetime) -> str:
    return f"{moment.astimezone(UTC) + timedelta(minutes=1):%Y-%m-%d %H:%M} UTC"


class Receipt(Contract):
    """What became of the events of one call."""

    accepted: list[str] = Field(default=[], description="Ids of the events that were new.")
    repeated: list[str] = Field(default=[], description="Ids of the events that the space already had.")
    rejected: list[Reject] = []
    signals: list[Signal] = []
    deletion: Deletion | None = Field(
        default=None, description="Of a `forget` or an `erase` on a cluster. The embedded mode keeps no copy."
    )

    def add(self, other: "Receipt") -> None:
        """Take in the receipt of a later batch."""
        self.accepted += other.accepted
        self.repeated += other.repeated
        self.rejected += other.rejected
        self.signals += other.signals
        self.deletion = other.deletion or self.deletion
