"""What producers send. Every change to a space is one of these, on one log."""

import json
from datetime import datetime, time
from typing import Annotated, ClassVar, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationInfo, field_validator, model_validator

from nucleate.schemas import limits
from nucleate.schemas.moments import Moment, QuietHours, Zone, read_moment
from nucleate.schemas.nodes import Priority

SpaceName = Annotated[
    str, Field(min_length=1, max_length=limits.SPACE_CHARACTERS, pattern=r"^[^\x00-\x1f\x7f-\x9f]*$")
]
Label = Annotated[str, Field(min_length=1, max_length=limits.LABEL_CHARACTERS, coerce_numbers_to_str=True)]
Name = Annotated[str, Field(max_length=limits.LABEL_CHARACTERS)]
Eagerness = Literal["low", "normal", "high"]
Verdict = Literal["accept", "dismiss", "snooze", "modify", "done"]
Role = Literal["user", "assistant", "other"]
EntryStatus = Literal["confirmed", "tentative", "cancelled", "needs_action", "in_process", "completed"]

_compact = json.JSONEncoder(ensure_ascii=False, sort_keys=True, separators=(",", ":")).encode


class BaseEvent(BaseModel):
    """The fields that every event has."""

    # Unknown fields are refused: `timestamp` in place of `at` would otherwise misdate events in silence.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
    in_graph: ClassVar[bool] = True
    """Whether the event is a node of the graph, or only steers the fold."""

    moves_clock: ClassVar[bool] = True
    """Whether the space's time advances to the event's."""

    type: str
    space: SpaceName = Field(description="The memory that the event belongs to.")
    id: Label | None = Field(default=None, description="The producer's name for it, unique in its space.")
    timezone: Zone | None = Field(default=None, description="For this event, and a space that has none.")
    at: datetime | None = Field(default=None, description="When it happened. By default, when it arrived.")
    tags: list[Label] = Field(default=[], max_length=limits.TAGS)
    meta: dict[str, JsonValue] | None = Field(default=None, description="Comes back on its signals.")

    @field_validator("at", mode="before")
    @classmethod
    def _place_in_time(cls, value: object, info: ValidationInfo) -> datetime | None:
        if value is None:
            return None
        moment = read_moment(value)
        if isinstance(moment, datetime) and moment.tzinfo:
            return moment
        if not (zone := info.data.get("timezone")):
            raise ValueError(f"{moment.isoformat()} has no offset; add one (Z for UTC) or give `timezone`")
        local = moment if isinstance(moment, datetime) else datetime.combine(moment, time())
        return cls._place_in_time(local.replace(tzinfo=ZoneInfo(zone)), info)

    @field_validator("meta")
    @classmethod
    def _keep_meta_small(cls, meta: dict[str, JsonValue] | None) -> dict[str, JsonValue] | None:
        if meta is None:
            return None
        if len((text := _compact(meta)).encode()) > limits.META_BYTES:
            raise ValueError(f"is larger than {limits.META_BYTES} bytes")
        in_key_order: dict[str, JsonValue] = json.loads(text)
        return in_key_order

    @property
    def wording(self) -> str:
        """What the event says, in words. Empty for a command."""
        return ""

    def canonical(self) -> str:
        """The JSON that is stored, and that repeats are compared on: sorted keys, no defaults."""
        return _compact(self.model_dump(mode="json", exclude_defaults=True) | {"type": self.type})


class Chat(BaseEvent):
    """One message of a conversation."""

    type: Literal["chat"] = "chat"
    text: str
    speaker: Label | None = None
    role: Role = Field(default="user", description="`user` is the owner of the space.")
    thread: Label | None = None
    reply_to: Label | None = None

    @property
    def wording(self) -> str:
        return self.text


class Calendar(BaseEvent):
    """One version of a calendar entry. For each (uid, recurrence_id) the highest sequence, then the
    latest `at`, wins. Times without an offset are read in `zone`, or else the space's zone."""

    type: Literal["calendar"] = "calendar"
    uid: Label
    recurrence_id: Moment | None = Field(default=None, description="The occurrence that this replaces.")
    sequence: int = Field(default=0, ge=0, lt=2**63)
    kind: Literal["event", "todo"] = "event"
    title: str = ""
    start: Moment | None = Field(default=None, description="A date when the entry is all-day.")
    end: Moment | None = Field(default=None, description="Exclusive, as in iCalendar.")
    due: Moment | None = None
    zone: Zone | None = Field(default=None, description="The zone whose wall clock the entry repeats in.")
    status: EntryStatus = "confirmed"
    rrule: Label | None = Field(default=None, description="An RFC 5545 rule such as FREQ=WEEKLY;BYDAY=TU.")
    rdates: list[Moment] = []
    exdates: list[Moment] = []
    location: str = ""
    attendees: list[Label] = []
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


class Command(BaseEvent):
    """An order to the memory. Giving one while importing history does not move the space to today."""

    in_graph = False
    moves_clock = False


class Rebuild(Command):
    """Fold the space again from its stored events."""

    type: Literal["rebuild"] = "rebuild"


class Configure(Command):
    """Change those of the space's settings that are given. `timezone` replaces the space's zone."""

    type: Literal["configure"] = "configure"
    day_first: bool | None = None
    owner: Name | None = None
    assistant: Name | None = None
    eagerness: Eagerness | None = None
    quiet_hours: QuietHours | None = None
    daily_budget: int | None = Field(default=None, ge=0, le=10_000)
    nudges: bool | None = None


class Feedback(Command):
    """The owner's word on an intent."""

    type: Literal["feedback"] = "feedback"
    intent: Label
    verdict: Verdict
    until: Moment | None = Field(default=None, description="For `snooze`.")
    title: Label | None = Field(default=None, description="For `modify`, like `due` and `priority`.")
    due: Moment | None = None
    priority: Priority | None = None

    @model_validator(mode="after")
    def _fit_the_verdict(self) -> Self:
        if (self.verdict == "modify") != bool(self.title or self.due or self.priority):
            raise ValueError("'modify' needs a title, due or priority, and no other verdict takes one")
        if self.until and self.verdict != "snooze":
            raise ValueError("only 'snooze' takes 'until'")
        return self


class Action(Command):
    """An agent has started on an intent, or reports how it went."""

    type: Literal["action"] = "action"
    intent: Label
    status: Literal["started", "succeeded", "failed"]
    agent: Label | None = None
    result: str | None = Field(default=None, max_length=limits.RESULT_CHARACTERS)


class Forget(Command):
    """Remove the events that fit every selector that is given, and all that was derived from them."""

    type: Literal["forget"] = "forget"
    events: list[Label] | None = Field(default=None, min_length=1, description="Their ids.")
    thread: Label | None = None
    tag: Label | None = None
    imported: Label | None = Field(default=None, description="The absolute path of an ingested file.")
    since: datetime | None = Field(default=None, description="The earliest `at`.")
    until: datetime | None = Field(default=None, description="Exclusive.")

    @field_validator("since", "until", mode="before")
    @classmethod
    def _place_bound(cls, value: object, info: ValidationInfo) -> datetime | None:
        return cls._place_in_time(value, info)

    @model_validator(mode="after")
    def _select_something(self) -> Self:
        if not (self.events or self.thread or self.tag or self.imported or self.since or self.until):
            raise ValueError("name what to forget: events, a thread, a tag, an import, or since and until")
        if self.since and self.until and self.until <= self.since:
            raise ValueError("'until' is exclusive, so it must be later than 'since'")
        return self


class Erase(Command):
    """Remove all that the space holds."""

    type: Literal["erase"] = "erase"


Event = Annotated[
    Chat | Calendar | Activity | Tick | Rebuild | Configure | Feedback | Action | Forget | Erase,
    Field(discriminator="type"),
]
