"""An event as a space's log holds it, and the tombstones that forgetting leaves there."""

import json
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Any, Generic, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter
from typing_extensions import TypeVar

from nucleate.graph.core.ids import UNNAMED_PREFIX, event_node_id, hash_of
from nucleate.graph.core.masking import masked, masked_data
from nucleate.graph.core.records import Recorded
from nucleate.language.reader.reading import Reading
from nucleate.language.text import verbatim_words
from nucleate.schemas import Activity, Chat, Correct, Event, EventNode, limits
from nucleate.schemas.events import Command
from nucleate.schemas.moments import Moment


class CancelledOccurrence(BaseModel):
    """The occurrence that a forgotten calendar event had moved or cancelled, and that event's version."""

    uid: str
    recurrence_id: Moment
    this_and_future: bool = False
    kind: Literal["event", "todo"]
    zone: str | None
    sequence: int
    at: datetime


class Nudged(BaseModel):
    """The recent nudges that a `forget` left in the outbox."""

    since: datetime
    """A nudge that was sent before this time is stale."""

    kept: dict[str, datetime] = Field(default={})
    """When each nudge was sent, by the id of its intent."""


class Tombstone(Command):
    """Replaces a forgotten event. It keeps the position and the id in use, and has none of the text."""

    type: Literal["tombstone"] = "tombstone"
    occurrence: CancelledOccurrence | None = None


class Forgot(Command):
    """Replaces a `forget` that was carried out, whose selectors may quote the forgotten text."""

    type: Literal["forgot"] = "forgot"
    dismissed: list[list[str]] = Field(default=[])
    """For each dismissed intent that lost evidence, the node ids of the events that it has left."""

    nudged: Nudged | None = None


StoredEvent = Event | Tombstone | Forgot

READ_TYPES: frozenset[type] = frozenset((Chat, Activity, Correct))

STORED_EVENTS: TypeAdapter[StoredEvent] = TypeAdapter(
    Annotated[StoredEvent, Field(discriminator="type")], config=ConfigDict(defer_build=True)
)
EventT = TypeVar("EventT", bound=StoredEvent, default=StoredEvent, covariant=True)


@dataclass(slots=True)
class LoggedEvent(Generic[EventT]):
    """An event with its id, its time of arrival and, once it is accepted, its position in the log."""

    event: EventT
    """The event with its secrets masked, so that nothing derived from it can hold one."""

    body: str
    """The canonical JSON of the unmasked event."""

    digest: str
    """A hash of `body`, which tells a duplicate from a different event with the same id."""

    id: str
    node_id: str
    received: datetime
    origin: str
    """Where the event came from, such as the topic, partition and offset of a Kafka record."""

    position: int = 0
    anchors: tuple[str, ...] = ()
    """The evidence of the nodes that a command names. It finds them again if a refold changes their ids."""

    imported: str | None = None
    """The file that it was ingested from."""

    home: tuple[str, int] | None = None
    """The space and position that a restored event first had. The ids of its signals are made from these."""

    record_time: datetime | None = None
    """The Kafka record's time, if that was too late to be `received`. A reject's id is made from it."""

    reading: Reading | None = None
    """What the unmasked text says, if the event is a message. Rules get it from `reading_of`."""

    recorded: Recorded | None = None
    """What an earlier reader made of it, where that is kept."""

    read_error: str | None = None
    """Why the reader could make no Reading. Such a message is rejected."""

    precomputed: dict[object, Any] = field(default_factory=dict, compare=False, repr=False)
    """The result of each `Reader` that read the event ahead of its fold."""

    unmasked: EventT = field(init=False, compare=False, repr=False)
    """The event as it was sent. Only the store, the search index and a request for a secret use it."""

    def __post_init__(self) -> None:
        self.unmasked, self.event = self.event, masked(self.event)

    @staticmethod
    def arrived(event: Event, received: datetime, origin: str, imported: str | None = None) -> "LoggedEvent":
        """Give an event its id. Without `id` and `at`, only a redelivery of its record gets the same one."""
        body = event.canonical()
        digest = hash_of(body)
        event_id = event.id or UNNAMED_PREFIX + (
            digest if event.at else hash_of(digest, origin, received.timestamp())
        )
        return LoggedEvent(
            event, body, digest, event_id, event_node_id(event_id), received, origin, imported=imported
        )

    @property
    def at(self) -> datetime:
        return self.event.at or self.received

    @property
    def historic(self) -> bool:
        return self.received - self.at > limits.HISTORIC_AGE

    @property
    def is_message(self) -> bool:
        """Whether it is of a type that gets a Reading."""
        return type(self.event) in READ_TYPES

    @property
    def is_masked(self) -> bool:
        return self.event is not self.unmasked

    @property
    def secret_words(self) -> set[str]:
        """The words that masking took out of its text."""
        if not self.is_masked:
            return set()
        return set(verbatim_words(self.unmasked.wording)).difference(verbatim_words(self.event.wording))

    def view(self, *, unmasked: bool) -> EventNode:
        event = self.unmasked if unmasked else self.event
        sent = json.loads(self.body if event is self.unmasked else event.canonical())
        if not unmasked and "data" in sent:
            sent["data"] = masked_data(sent["data"])
        del sent["space"]
        own = {"id": self.node_id, "type": "event", "event_id": self.id, "event_type": self.event.type}
        return EventNode.model_validate(sent | own | {"text": event.wording, "at": self.at})
