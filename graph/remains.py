"""What forgetting leaves on a log. Producers cannot send these."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from nucleate.schemas.events import Command, Event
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
