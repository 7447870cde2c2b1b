"""An intent, and a concern that may become one. Later messages are matched against both."""

from collections.abc import Iterable
from datetime import date, datetime, tzinfo
from typing import Literal, NamedTuple, Self

from nucleate.graph.core.clock import zone_or_offset
from nucleate.graph.core.node import StoredNode
from nucleate.graph.core.sittings import DecayingWeight
from nucleate.graph.intents import tuning
from nucleate.language import TimeMention, find_times
from nucleate.schemas import Intent
from nucleate.schemas.nodes.base import LIVE_INTENTS

ANY_OWNER = ""
"""Stands for every speaker whose role is `user`."""

CLOSED_STANDING = 0.8

CONTEXT_CHARACTERS = 120
"""Kept on each side, because the day of a clock time, or whether it is after noon, may be said there."""
BY_A_MODEL = "A language model read it in the message."


class TimePhrase(NamedTuple):
    text: str
    start: int
    stop: int
    """Only the times that begin from `start` to `stop` count. The rest of the text is their context."""

    at: datetime
    reminder: bool = False
    moved: bool = False

    @classmethod
    def whole(cls, text: str, at: datetime) -> Self:
        return cls(text, 0, len(text), at)

    def trimmed(self) -> Self:
        cut = self.text.rfind(" ", 0, max(0, self.start - CONTEXT_CHARACTERS)) + 1
        text = self.text[cut : self.stop + CONTEXT_CHARACTERS]
        return self._replace(text=text, start=self.start - cut, stop=self.stop - cut)

    def times(self, zone: tzinfo, *, day_first: bool) -> list[TimeMention]:
        found = find_times(self.text, self.at.astimezone(zone), day_first=day_first)
        return [each for each in found if self.start <= each.span[0] < self.stop]


class OpenItem(StoredNode):
    words: tuple[str, ...]
    """The telling words of the clause that raised it."""

    around: tuple[str, ...] = ()
    """Those said beside it, and of it since, latest last."""

    owners: tuple[str, ...] = (ANY_OWNER,)
    """The names of those whose affair it is, in lower case."""

    evidence: list[str]
    last_at: datetime
    last_speaker: str | None = None
    awaits_answer: bool = False
    """The latest word on it was someone's question or request."""

    @property
    def matchable(self) -> bool:
        return True

    @property
    def fresh_at(self) -> datetime:
        """When its silence starts to count."""
        return self.last_at

    def learn(self, words: Iterable[str]) -> None:
        new = [word for word in dict.fromkeys(words) if word not in self.words][: tuning.OWN_WORDS]
        self.around = (*(word for word in self.around if word not in new), *new)[-tuning.CONTEXT_WORDS :]


class StoredIntent(OpenItem, Intent):
    prefix = "i-"
    public = Intent
    plural = "intents"

    type: Literal["intent"] = "intent"
    zone: str | None = None
    passage: TimePhrase | None = None
    snooze_passage: TimePhrase | None = None
    """The words that set `due` and `snoozed_until`, kept while the zone is not known."""

    thread: str | None = None
    """The conversation that it was raised in."""

    reminder: bool = False
    """The owner asked to be reminded of it."""

    answered: bool = True
    """False for a request until the owner says something of it."""

    begun: bool = False
    by: bool = False
    """`due` is a limit, not an appointment."""

    deadline: str | None = None
    """The id of its time node."""

    anchor: str | None = None
    """The uid of the calendar entry that sets its deadline."""

    anchored_at: datetime | None = None
    anchor_words: tuple[str, ...] = ()
    """What that entry was called, while the calendar has none such."""

    todo: str | None = None
    """The uid of the calendar to-do that it is."""

    # A routine
    first: datetime | None = None
    habit: bool = False
    """It was seen, not stated."""

    done_through: datetime | None = None
    missed_due: datetime | None = None
    missed_at: datetime | None = None

    # Nudges
    nudged_through: datetime
    new_at: datetime | None = None
    """When to bring it up for the first time."""

    woke_at: datetime | None = None
    held_until: datetime | None = None
    owed_at: datetime | None = None
    """The moment of a nudge that is still to be sent, although the intent has moved on or expired."""

    alarm: datetime | None = None
    lapse: datetime | None = None

    # From history
    imported_at: datetime | None = None
    """When the history that raised it arrived. It is cleared once the intent is live in the present."""

    old: bool = False
    """The owner has said nothing of it since old history."""

    @property
    def caption(self) -> str:
        return self.title

    def rank_factor(self, now: datetime) -> float:
        return 1.0 if self.live else CLOSED_STANDING

    @property
    def tz(self) -> tzinfo:
        return zone_or_offset(self.zone, self.crystallized_at)

    @property
    def live(self) -> bool:
        return self.status in LIVE_INTENTS

    @property
    def matchable(self) -> bool:
        """Expired ones still match, since ticks evict nothing; dismissed ones, so as not to come back.

        A routine from old history does not, or a passing mention would start it again for ever.
        """
        if self.old and self.rule and self.status == "expired":
            return False
        return self.status not in ("done", "cancelled")

    @property
    def fresh_at(self) -> datetime:
        return max(self.last_at, self.due) if self.due and not self.rule else self.last_at


class Concern(OpenItem):
    prefix = "concern-"
    type: Literal["concern"] = "concern"
    mass: DecayingWeight
    first_at: datetime
    sittings: int = 0
    outright: bool = False
    """It has been plainly called a trouble, and not only taken for one."""

    plainest: tuple[float, str] = (0.0, "")
    """The clause that tells most plainly of it, after a measure of how plainly."""

    mentions: tuple[tuple[str, ...], ...] = ()
    """The telling words of each of the latest few, which its title is drawn from."""


class Habit(StoredNode):
    """The last few days on which the owner reported doing something in one cluster."""

    prefix = "habit-"
    type: Literal["habit"] = "habit"
    sightings: tuple[tuple[date, str], ...] = ()
    intent: str | None = None


class SentNudge(NamedTuple):
    signal: str
    intent: str
    at: datetime


class Nudges(StoredNode):
    """The latest that were sent, latest last, and how much of the day's budget is spent."""

    prefix = "nudges-"
    type: Literal["nudges"] = "nudges"
    sent: tuple[SentNudge, ...] = ()
    day: int = 0
    spent: int = 0
