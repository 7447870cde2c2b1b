"""Commands that fold a space again, with all of its events, some or none."""

from datetime import datetime
from typing import Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from nucleate.schemas.events.base import Command, Label


class Rebuild(Command):
    """Fold the space again from its stored events."""

    type: Literal["rebuild"] = "rebuild"


class Forget(Command):
    """Remove the events that fit every selector that is given, and all that was derived from them."""

    type: Literal["forget"] = "forget"
    events: list[Label] | None = Field(default=None, min_length=1, fail_fast=True, description="Their ids.")
    thread: Label | None = None
    tag: Label | None = None
    imported: Label | None = Field(default=None, description="The absolute path of an ingested file.")
    types: list[Label] | None = Field(
        default=None, min_length=1, fail_fast=True, description="Narrows the other selectors."
    )
    since: datetime | None = Field(default=None, description="The earliest `at`.")
    until: datetime | None = Field(default=None, description="Exclusive.")
    expired: bool = Field(
        default=False, description="In place of selectors: what `keep_days` no longer keeps."
    )

    @field_validator("since", "until", mode="before")
    @classmethod
    def _place_bound(cls, value: object, info: ValidationInfo) -> datetime | None:
        return cls._place_in_time(value, info)

    @model_validator(mode="after")
    def _select_something(self) -> Self:
        selectors = self.events, self.thread, self.tag, self.imported, self.since
        if self.expired and (any(selectors) or self.types):
            raise ValueError("'expired' takes no selector but 'until'")
        if not (any(selectors) or self.until or self.expired):
            raise ValueError("name what to forget: events, a thread, a tag, an import, or since and until")
        if self.since and self.until and self.until <= self.since:
            raise ValueError("'until' is exclusive, so it must be later than 'since'")
        return self


class Erase(Command):
    """Remove all that the space holds."""

    type: Literal["erase"] = "erase"
