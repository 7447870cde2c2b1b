"""The stored nodes: intents, the concerns and habits that may become one, and the nudges that were sent."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta, tzinfo
from typing import Literal, NamedTuple, Self

from nucleate.graph.core.clock import instant, zone_or_offset
from nucleate.graph.core.node import StoredNode
from nucleate.graph.core.sittings import DecayingWeight
from nucleate.graph.intents import tuning
from nucleate.language import TimeMention, find_times
from nucleate.language.reader.reading import Span
from nucleate.language.times.tagged import times_of_clause
from nucleate.schemas import Intent
from nucleate.schemas.nodes.base import LIVE_INTENTS

ANY_OWNER = ""
"""Stands for every speaker whose role is `user`."""

CLOSED_RANK_FACTOR = 0.8

CONTEXT_CHARACTERS = 120
"""Kept on each side of a time phrase, because its day, or "in the afternoon", may be said there."""

BY_A_MODEL = "A language model read it in the message."
"""The `why` of an intent that an annotation raised."""


class TimePhrase(NamedTuple):
    """Words that name a time, kept so that they can be read again in another zone."""

    text: str
    start: int
    stop: int
    """Only the times that begin from `start` to `stop` count. The rest of the text is their context."""

    at: datetime
    reminder: bool = False
    moved: bool = False
    tagged: tuple[Span, ...] = ()
    """The words that the reader tagged as the time."""

    @classmethod
    def whole(cls, text: str, at: datetime) -> Self:
        return cls(text, 0, len(text), at)

    def trimmed(self) -> Self:
        cut = self.text.rfind(" ", 0, max(0, self.start - CONTEXT_CHARACTERS)) + 1
        text = self.text[cut : self.stop + CONTEXT_CHARACTERS]
        tagged = tuple(Span(start - cut, stop - cut) for start, stop in self.tagged)
        return self._replace(text=text, start=self.start - cut, stop=self.stop - cut, tagged=tagged)

    def times(self, zone: tzinfo, *, day_first: bool) -> list[TimeMention]:
        now = self.at.astimezone(zone)
        found = find_times(self.text, now, day_first=day_first)
        inside = [each for each in found if self.start <= each.span[0] < self.stop]
        return times_of_clause(self.text, self.tagged, inside, now, day_first=day_first)


class OpenItem(StoredNode):
    """An intent or a concern. Later messages are matched against both."""

    words: tuple[str, ...]
    """The content words of the clause that raised it."""

    around: tuple[str, ...] = ()
    """Context words: the rest of that message, and those of later mentions, latest last."""

    owners: tuple[str, ...] = (ANY_OWNER,)
    """The names of the people whom it belongs to, in lower case."""

    evidence: list[str]
    last_at: datetime
    last_speaker: str | None = None
    awaits_answer: bool = False
    """Its latest mention was a question or a request from someone other than the owner."""

    @property
    def matchable(self) -> bool:
        return True

    @property
    def fresh_at(self) -> datetime:
        """The moment from which its age is counted, for matching and for expiry."""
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
    """False for a request, until the owner mentions it."""

    begun: bool = False
    by: bool = False
    """`due` is a limit, not an appointment."""

    deadline: str | None = None
    """The id of its time node."""

    anchor: str | None = None
    """The uid of the calendar entry that sets its deadline."""

    anchored_at: datetime | None = None
    anchor_words: tuple[str, ...] = ()
    """The words that named that entry, kept while the calendar does not have it."""

    todo: str | None = None
    """The uid of the calendar to-do that it mirrors."""

    # A routine
    first: datetime | None = None
    habit: bool = False
    """The routine was inferred from the owner's reports. Nobody stated it."""

    own_zone: bool = False
    """It was stated in a zone other than the owner's, so it stays when the owner moves."""

    nudged_due: datetime | None = None
    """An occurrence that had been nudged when the owner moved. Its new time must not be nudged too."""

    done_through: datetime | None = None
    missed_due: datetime | None = None
    missed_at: datetime | None = None

    # Nudges
    nudged_through: datetime
    new_at: datetime | None = None
    """When to send the nudge that introduces it."""

    woke_at: datetime | None = None
    held_until: datetime | None = None
    """Quiet hours or the daily budget have delayed its nudge until then."""

    owed_at: datetime | None = None
    """The time of a nudge that is still to be sent, although the intent has moved on or expired."""

    alarm: datetime | None = None
    lapse: datetime | None = None
    """`alarm` is the next nudge, and this is the next timeout. `save_intent` sets both."""

    # From history
    imported_at: datetime | None = None
    """When the history that raised it arrived. It is cleared once the intent is live in the present."""

    old: bool = False
    """It comes from old history, and the owner has not mentioned it since."""

    @property
    def caption(self) -> str:
        return self.title

    def rank_factor(self, now: datetime) -> float:
        return 1.0 if self.live else CLOSED_RANK_FACTOR

    @property
    def tz(self) -> tzinfo:
        return zone_or_offset(self.zone, self.crystallized_at)

    @property
    def live(self) -> bool:
        return self.status in LIVE_INTENTS

    @property
    def awake(self) -> bool:
        return self.live and self.status != "snoozed"

    @property
    def zone_label(self) -> str:
        return self.zone or str(self.tz)

    @property
    def guess_note(self) -> str:
        note = f" The time was read as {self.zone_label}, because the space has no time zone."
        return note if self.zone_guessed else ""

    @property
    def matchable(self) -> bool:
        """Whether later messages are matched against it.

        An expired intent matches so that a mention reopens it, and a dismissed one so that it is not raised
        again. An expired routine from old history does not, or a passing mention would restart it for ever.
        """
        if self.old and self.rule and self.status == "expired":
            return False
        return self.status not in ("done", "cancelled")

    @property
    def fresh_at(self) -> datetime:
        return max(self.last_at, self.due) if self.due and not self.rule else self.last_at

    def morning(self, moment: datetime, days_later: int = 0) -> datetime:
        return instant(moment.astimezone(self.tz).date() + timedelta(days_later), self.tz, tuning.MORNING)


class Concern(OpenItem):
    """A trouble that has been mentioned. If it keeps returning, it becomes an emergent intent."""

    prefix = "concern-"
    type: Literal["concern"] = "concern"
    mass: DecayingWeight
    first_at: datetime
    sittings: int = 0
    outright: bool = False
    """At least one mention clearly called it a trouble."""

    plainest: tuple[float, str] = (0.0, "")
    """The clarity score and the text of the clause that describes it best."""

    mentions: tuple[tuple[str, ...], ...] = ()
    """The content words of each of its latest mentions. Its title is made from them."""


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
    """The latest nudges that were sent, latest last, and how much of the day's budget is spent."""

    prefix = "nudges-"
    type: Literal["nudges"] = "nudges"
    sent: tuple[SentNudge, ...] = ()
    day: int = 0
    spent: int = 0
