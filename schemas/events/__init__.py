"""What producers send. Every change to a space is one of these, on one log."""

from typing import Annotated

from pydantic import Field

from nucleate.schemas.events.base import BaseEvent, Command
from nucleate.schemas.events.commands import (
    Action,
    Alias,
    Annotation,
    Configure,
    Eagerness,
    Erase,
    Feedback,
    Forget,
    Merge,
    Rebuild,
    Recalled,
    Rename,
    Separate,
    Unlink,
    Verdict,
)
from nucleate.schemas.events.observations import Activity, Calendar, Chat, EntryStatus, Role, Tick
from nucleate.schemas.events.records import (
    Constrain,
    Correct,
    Decide,
    Outcome,
    Pin,
    Record,
    SetState,
    Unpin,
    Weigh,
)

__all__ = [
    "Action",
    "Activity",
    "Alias",
    "Annotation",
    "BaseEvent",
    "Calendar",
    "Chat",
    "Command",
    "Configure",
    "Constrain",
    "Correct",
    "Decide",
    "Eagerness",
    "EntryStatus",
    "Erase",
    "Event",
    "Feedback",
    "Forget",
    "Merge",
    "Outcome",
    "Pin",
    "Rebuild",
    "Recalled",
    "Record",
    "Rename",
    "Role",
    "Separate",
    "SetState",
    "Tick",
    "Unlink",
    "Unpin",
    "Verdict",
    "Weigh",
]

_Happening = Chat | Calendar | Activity | Tick
_Steering = Configure | Feedback | Action
_Recording = Decide | Weigh | Constrain | Outcome | SetState | Correct | Pin | Unpin
_Curating = Merge | Separate | Rename | Unlink | Alias | Recalled | Annotation

Event = Annotated[
    _Happening | _Steering | _Curating | _Recording | Rebuild | Forget | Erase, Field(discriminator="type")
]
