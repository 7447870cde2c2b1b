"""Commands about a space's settings and its intents."""

from typing import Literal, Self

from pydantic import Field, model_validator

from nucleate.schemas import limits
from nucleate.schemas.events.base import Command, Label, Name
from nucleate.schemas.moments import Moment, QuietHours
from nucleate.schemas.nodes.base import Priority
from nucleate.schemas.profile import Profile

Eagerness = Literal["low", "normal", "high"]
Verdict = Literal["accept", "dismiss", "snooze", "modify", "done"]


class Configure(Command):
    """Change those of the space's settings that are given. `timezone` replaces the space's zone."""

    type: Literal["configure"] = "configure"
    guessed: bool = Field(default=False, description="`timezone` is a guess, which replaces no known zone.")
    day_first: bool | None = None
    owner: Name | None = None
    assistant: Name | None = None
    eagerness: Eagerness | None = None
    quiet_hours: QuietHours | None = None
    daily_budget: int | None = Field(default=None, ge=0, le=10_000)
    nudges: bool | None = None
    profile: Profile | None = None
    keep_days: int | None = Field(
        default=None, ge=0, le=100_000, description="Forget messages older than this. 0 keeps them for ever."
    )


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
