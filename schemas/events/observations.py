"""Events that report what happened: messages, calendar entries, activity, and the passing of time."""

from typing import Literal

from pydantic import Field, JsonValue

from nucleate.schemas.events.base import BaseEvent, Label
from nucleate.schemas.moments import Moment, Zone

__all__ = ["Activity", "Calendar", "Chat", "Tick"]

Role = Literal["user", "assistant", "other"]
EntryStatus = Literal["confirmed", "tentative", "cancelled", "needs_action", "in_process", "completed"]


def byline(speaker: str | None, forwarded_from: str | None) -> str:
    """Whom to name beside a message, so that a forward does not pass as its sender's own words."""
    if not forwarded_from:
        return speaker or ""
    return f"{speaker} (forwarded from {forwarded_from})" if speaker else f"Forwarded from {forwarded_from}"


class Chat(BaseEvent):
    """One message of a conversation."""

    type: Literal["chat"] = "chat"
    text: str
    speaker: Label | None = None
    role: Role = Field(default="user", description="`user` is the owner of the space.")
    thread: Label | None = None
    reply_to: Label | None = None
    forwarded_from: Label | None = Field(
        default=None, description="Who wrote the text, if the speaker only passes it on."
    )

    @property
    def wording(self) -> str:
        return self.text


class Calendar(BaseEvent):
    """One version of a calendar entry. For each (uid, recurrence_id) the highest sequence, then the
    latest `at`, wins. Times without an offset are read in `zone`, or else the space's zone."""

    type: Literal["calendar"] = "calendar"
    uid: Label
    recurrence_id: Moment | None = Field(default=None, description="The occurrence that this replaces.")
    this_and_future: bool = Field(default=False, description="The later occurrences change in the same way.")
    sequence: int = Field(default=0, ge=0, lt=2**63)
    kind: Literal["event", "todo"] = "event"
    title: str = ""
    start: Moment | None = Field(default=None, description="A date when the entry is all-day.")
    end: Moment | None = Field(default=None, description="Exclusive, as in iCalendar.")
    due: Moment | None = None
    zone: Zone | None = Field(default=None, description="The zone whose wall clock the entry repeats in.")
    status: EntryStatus = "confirmed"
    rrule: Label | None = Field(default=None, description="An RFC 5545 rule such as FREQ=WEEKLY;BYDAY=TU.")
    rdates: list[Moment] = Field(default=[], fail_fast=True)
    exdates: list[Moment] = Field(default=[], fail_fast=True)
    location: str = ""
    attendees: list[Label] = Field(default=[], fail_fast=True)
    description: str = ""

    @property
    def wording(self) -> str:
        return "\n".join(filter(None, (self.title, self.description)))


class Activity(BaseEvent):
    """Anything else that happened: a log line, a note, an event in an app."""

    type: Literal["activity"] = "activity"
    text: str
    source: Label | None = None
    data: JsonValue = None

    @property
    def wording(self) -> str:
        return self.text


class Tick(BaseEvent):
    """Time has passed until `at`."""

    in_graph = False
    type: Literal["tick"] = "tick"
    simulated: bool = Field(default=False, description="`at` may be in the future, as for `advance`.")


AnyObservation = Chat | Calendar | Activity | Tick
