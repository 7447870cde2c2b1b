"""An intent, with what later messages are matched against and what its times are worked out from."""

from datetime import datetime, tzinfo
from typing import Literal

from nucleate.graph.nodes.matter import Matter
from nucleate.graph.passage import Passage
from nucleate.graph.zones import zone_or_offset
from nucleate.schemas import Intent
from nucleate.schemas.nodes import LIVE_INTENTS

CLOSED_STANDING = 0.8


class StoredIntent(Matter, Intent):
    prefix = "i-"
    public = Intent
    plural = "intents"

    type: Literal["intent"] = "intent"
    zone: str | None = None
    passage: Passage | None = None
    snooze_passage: Passage | None = None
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

    def standing(self, now: datetime) -> float:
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
