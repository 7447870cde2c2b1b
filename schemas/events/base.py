"""What every event has."""

import json
from datetime import datetime, time
from typing import Annotated, ClassVar
from zoneinfo import ZoneInfo

from pydantic import ConfigDict, Field, JsonValue, ValidationInfo, field_validator

from nucleate.schemas import limits
from nucleate.schemas.contract import Contract
from nucleate.schemas.moments import Zone, read_moment

SpaceName = Annotated[
    str, Field(min_length=1, max_length=limits.SPACE_CHARACTERS, pattern=r"^[^\x00-\x1f\x7f-\x9f]*$")
]
Label = Annotated[str, Field(min_length=1, max_length=limits.LABEL_CHARACTERS, coerce_numbers_to_str=True)]
Name = Annotated[str, Field(max_length=limits.LABEL_CHARACTERS)]

_compact = json.JSONEncoder(ensure_ascii=False, sort_keys=True, separators=(",", ":")).encode


class BaseEvent(Contract):
    """The fields that every event has."""

    # Unknown fields are refused: `timestamp` in place of `at` would otherwise misdate events in silence.
    model_config = ConfigDict(frozen=True, extra="forbid")
    in_graph: ClassVar[bool] = True
    """Whether the event is a node of the graph, or only steers the fold."""

    moves_clock: ClassVar[bool] = True
    """Whether the space's time advances to the event's."""

    type: str
    space: SpaceName = Field(description="The memory that the event belongs to.")
    id: Label | None = Field(default=None, description="The producer's name for it, unique in its space.")
    timezone: Zone | None = Field(
        default=None, description="For this event. The owner's is the space's too, if none is known."
    )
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


class Command(BaseEvent):
    """An instruction. It does not move the space's clock, so one can be given while importing history."""

    in_graph = False
    moves_clock = False
