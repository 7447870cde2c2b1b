"""What a space has ahead of it, and how it is set up to speak."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from nucleate.schemas.contract import Contract
from nucleate.schemas.events import Eagerness, EntryStatus
from nucleate.schemas.nodes.base import Intent
from nucleate.schemas.profile import Profile

__all__ = ["AgendaItem", "Configuration", "RankedIntent", "TopicCalibration"]


class AgendaItem(Contract):
    """One occurrence of a calendar entry."""

    uid: str
    kind: Literal["event", "todo"]
    title: str
    start: datetime
    end: datetime = Field(description="Exclusive.")
    all_day: bool
    status: EntryStatus
    location: str
    attendees: list[str]


class RankedIntent(Contract):
    """An intent that could be acted on now. The three measures run from 0 to 1."""

    intent: Intent
    score: float
    urgency: float
    importance: float
    why: str = Field(description="Why now, in a plain sentence.")


class TopicCalibration(Contract):
    """What feedback has made of the thresholds for one topic."""

    words: list[str]
    factor: float = Field(default=1.0, description="Multiplies the thresholds.")
    welcomed: int = 0
    dismissed: int = 0


class Configuration(Contract):
    """A space's settings, and what feedback has added to them."""

    timezone: str | None
    timezone_guessed: bool = Field(default=False, description="The owner has not named `timezone`.")
    day_first: bool
    owner: str | None
    assistant: str | None
    eagerness: Eagerness
    quiet_hours: str
    daily_budget: int
    nudges: bool
    profile: Profile
    keep_days: int = Field(description="The retention limit for messages. 0 is none.")
    calibration: list[TopicCalibration]
    calibration_bounds: tuple[float, float] = Field(description="The least and the greatest factor.")
