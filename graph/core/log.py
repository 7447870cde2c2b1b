"""An event as a space's log holds it, and the tombstones that forgetting leaves there."""

import json
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from nucleate.graph.core.ids import UNNAMED_PREFIX, event_node_id, hash_of
from nucleate.graph.core.masking import masked, masked_data
from nucleate.schemas import Event, EventNode, limits
from nucleate.schemas.events import Command
from nucleate.schemas.moments import Moment


class CancelledOccurrence(BaseModel):
    """Which occurrence of a series a forgotten event had moved or cancelled, and how that version ranked."""

    uid: str
    recurrence_id: Moment
    kind: Literal["event", "todo"]
    zone: str | None
    sequence: int
    at: datetime


class Nudged(BaseModel):
    """The recent nudges that a `forget` left in the outbox."""

    since: datetime
    """A nudge from before this is stale."""

    kept: dict[str, datetime] = Field(default={})
    """When each was sent, by the id of its intent."""


class Tombstone(Command):
    """In place of a forgotten event. It keeps the position and the id taken, and none of its words."""

    type: Literal["tombstone"] = "tombstone"
    occurrence: CancelledOccurrence | None = None


class Forgot(Command):
    """A `forget` that was carried out. Its selectors are dropped, since they are words too."""

    type: Literal["forgot"] = "forgot"
    dismissed: list[list[str]] = Field(default=[])
    """For each dismissed intent that lost evidence, the node ids of the events that it has left."""

    nudged: Nudged | None = None


StoredEvent = Event | Tombstone | Forgot

STORED_EVENTS: TypeAdapter[StoredEvent] = TypeAdapter(
    Annotated[StoredEvent, Field(discriminator="type")], config=ConfigDict(defer_build=True)
)


@dataclass(slots=True)
class LoggedEvent:
    """An event with its name, its arrival and, once accepted, its position in the log."""

    event: StoredEvent
    """With its secrets masked, so that nothing that is made from it can hold one."""

    body: str
    """Its canonical JSON, whole."""

    digest: str
    """What repeats are compared on."""

    id: str
    node_id: str
    received: datetime
    origin: str
    """The record that it came in."""

    position: int = 0
    anchors: tuple[str, ...] = ()
    """For a command that names a node, that node's evidence then: a refold may name it otherwise."""

    imported: str | None = None
    """The file that it was ingested from."""

    home: tuple[str, int] | None = None
    """The space and position that a restored event first had. Replies name signals that were named so."""

    record_time: datetime | None = None
    """Its Kafka record's time, if that was in the future and so is not `received`. It names a reject."""

    readings: dict[object, Any] = field(default_factory=dict, compare=False, repr=False)
    """What has been made of its text, until it is folded."""

    unmasked: StoredEvent = field(init=False, compare=False, repr=False)
    """As it was sent. It is only for the store, the search index, and someone who asks for it."""

    def __post_init__(self) -> None:
        self.unmasked, self.event = self.event, masked(self.event)

    @classmethod
    def arrived(cls, event: Event, received: datetime, origin: str, imported: str | None = None) -> Self:
        """Name an event. One with neither `id` nor `at` is the same only as its own record, redelivered."""
        body = event.canonical()
        digest = hash_of(body)
        name = event.id or UNNAMED_PREFIX + (
            digest if event.at else hash_of(digest, origin, received.timestamp())
        )
        return cls(event, body, digest, name, event_node_id(name), received, origin, imported=imported)

    @property
    def at(self) -> datetime:
        return self.event.at or self.received

    @property
    def historic(self) -> bool:
        return self.received - self.at > limits.HISTORIC_AGE

    @property
    def is_masked(self) -> bool:
        return self.event is not self.unmasked

    def view(self, *, unmasked: bool) -> EventNode:
        event = self.unmasked if unmasked else self.event
        sent = json.loads(self.body if event is self.unmasked else event.canonical())
        if not unmasked and "data" in sent:
            sent["data"] = masked_data(sent["data"])
        del sent["space"]
        own = {"id": self.node_id, "type": "event", "event_id": self.id, "event_type": self.event.type}
        return EventNode.model_validate(sent | own | {"text": event.wording, "at": self.at})
