"""What producers send. Every change to a space is one of these, on one log."""

from typing import Annotated

from pydantic import Field

from nucleate.schemas.events.base import BaseEvent, Command
from nucleate.schemas.events.commands import AnyCommand, Eagerness, Verdict
from nucleate.schemas.events.observations import AnyObservation, EntryStatus, Role
from nucleate.schemas.events.records import AnyRecord

__all__ = ["BaseEvent", "Command", "Eagerness", "EntryStatus", "Event", "Role", "Verdict"]

Event = Annotated[AnyObservation | AnyCommand | AnyRecord, Field(discriminator="type")]
