"""What forgetting leaves on a log. Producers cannot send these."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field, TypeAdapter

from nucleate.schemas.events import Command, Event


class Tombstone(Command):
    """In place of a forgotten event. It keeps the position and the id taken, and folds to nothing."""

    type: Literal["tombstone"] = "tombstone"


class Forgot(Command):
    """A `forget` that was carried out. Its selectors are dropped, since they are words too."""

    type: Literal["forgot"] = "forgot"
    dismissed: list[list[str]] = Field(default=[])
    """For each dismissed intent that lost evidence, the node ids of the events that it has left."""


StoredEvent = Event | Tombstone | Forgot

STORED_EVENTS: TypeAdapter[StoredEvent] = TypeAdapter(
    Annotated[StoredEvent, Field(discriminator="type")], config=ConfigDict(defer_build=True)
)
