"""The settings of a space, which `configure` events and feedback change."""

from typing import Literal

from nucleate.graph.core.node import StoredNode
from nucleate.graph.core.space import Space
from nucleate.language.times.days import is_day_first
from nucleate.schemas import Configuration, Profile, TopicCalibration
from nucleate.schemas.events import Eagerness

DAILY_BUDGET = 10
QUIET_HOURS = "22:00-08:00"
FACTOR_BOUNDS = (0.6, 2.0)
"""The least and the most by which feedback can multiply the threshold of a topic."""


class Preferences(StoredNode):
    prefix = "preferences-"
    type: Literal["preferences"] = "preferences"
    day_first: bool | None = None
    owner: str = ""
    assistant: str = ""
    eagerness: Eagerness = "normal"
    quiet_hours: str | None = None
    daily_budget: int = DAILY_BUDGET
    nudges: bool = True
    profile: Profile = Profile()
    calibration: tuple[TopicCalibration, ...] = ()
    """The topics that the owner has given feedback on, least recent first."""

    def reads_day_first(self, zone: str | None) -> bool:
        return is_day_first(zone) if self.day_first is None else self.day_first

    def quiet_in(self, zone: str | None) -> str:
        """Return the quiet hours. There are none by default if the zone, and so the night, is unknown."""
        return self.quiet_hours or (QUIET_HOURS if zone else "off")


def profile_of(space: Space) -> Profile:
    return space.single(Preferences).profile


def configuration_of(space: Space) -> Configuration:
    preferences, zone = space.single(Preferences), space.meta.timezone
    return Configuration(
        timezone=zone,
        timezone_guessed=bool(zone and space.meta.guessed_zone),
        day_first=preferences.reads_day_first(zone),
        owner=preferences.owner or None,
        assistant=preferences.assistant or None,
        eagerness=preferences.eagerness,
        quiet_hours=preferences.quiet_in(zone),
        daily_budget=preferences.daily_budget,
        nudges=preferences.nudges,
        profile=preferences.profile,
        keep_days=space.meta.keep_days,
        calibration=[topic.model_copy(deep=True) for topic in reversed(preferences.calibration)],
        calibration_bounds=FACTOR_BOUNDS,
    )
