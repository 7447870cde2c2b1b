"""Records: what an earlier reader made of an event, kept in its row because no Reading says it.

`intents/recorded.py` applies them. They are part of the stored format, and a saved file may hold any, so
every field is bounded.
"""

from collections.abc import Iterable
from datetime import datetime
from itertools import groupby
from typing import Annotated, Self

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field

from nucleate.language.lexicon import root_of
from nucleate.language.secrets import MASK
from nucleate.language.text import verbatim_words
from nucleate.schemas import limits
from nucleate.schemas.moments import FIRST_YEAR, LAST_YEAR, Zone, as_stored
from nucleate.schemas.nodes.base import IntentKind, IntentStatus, Priority

MOST_ITEMS = 1024
SAME_TASK_SHARE = 0.5
"""Two tasks in one message are the same if over this share of the shorter one's words are in the other."""


def _in_range(moment: datetime) -> datetime:
    """Any time that a store can hold passes, and none that a deadline's arithmetic could overflow."""
    if not FIRST_YEAR // 2 < moment.year < LAST_YEAR + FIRST_YEAR // 2:
        raise ValueError("the year is out of range")
    return as_stored(moment)


Instant = Annotated[AwareDatetime, AfterValidator(_in_range)]
Text = Annotated[str, Field(max_length=2 * limits.LABEL_CHARACTERS)]
Texts = Annotated[tuple[Text, ...], Field(max_length=MOST_ITEMS, fail_fast=True)]
IntentId = Annotated[str, Field(pattern=r"^i-[0-9a-f]{24}$")]
Count = Annotated[int, Field(ge=0, le=limits.COUNT)]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Due(Record):
    at: Instant | None = None
    """None if the moment was not kept. It is then read from the message."""

    all_day: bool = False
    by: bool = False
    rule: Text | None = None
    text: Text = ""
    zone: Zone | None = None
    zone_guessed: bool = False


class Raised(Record):
    """The message raised this intent."""

    id: IntentId
    title: Text = ""
    """Empty if it was not kept, or had words that are now forgotten. The message itself then gives it."""

    words: Texts = ()
    kind: IntentKind = "stated"
    priority: Priority = "normal"
    asked_by: Text | None = None
    why: Text = ""
    density: float = 0.0
    threshold: float = 0.0
    reminder: bool = False
    habit: bool = False
    earlier: Texts = ()
    """The ids of its evidence before this message."""

    due: Due | None = None
    anchor: Text | None = None
    anchored_at: Instant | None = None
    anchor_words: Texts = ()
    fallback: bool = False
    """It is kept only because the owner or an agent acted on it, and gives way to what a Reading raises."""

    def shared_words(self, words: Iterable[str]) -> int:
        return len({*map(root_of, self.words)} & {*map(root_of, words)})

    def is_task(self, words: Iterable[str]) -> bool:
        """Whether a task with these content words is this one."""
        ours, theirs = set(map(root_of, self.words)), set(map(root_of, words))
        return len(ours & theirs) > SAME_TASK_SHARE * min(len(ours), len(theirs))

    def masked(self, secrets: set[str]) -> Self:
        """A copy without these words. The first release masked nothing."""
        if not secrets:
            return self
        update: dict[str, object] = {name: _masked(getattr(self, name), secrets) for name in ("title", "why")}
        for name in ("words", "anchor_words"):
            update[name] = tuple(each for each in getattr(self, name) if _masked(each, secrets) == each)
        if self.due:
            update["due"] = self.due.model_copy(update={"text": _masked(self.due.text, secrets)})
        return self.model_copy(update=update)


class Change(Record):
    """The message mentioned an intent, moved it, or changed its status."""

    intent: IntentId
    cites: bool = False
    """The message is part of the intent's evidence."""

    status: IntentStatus | None = None
    """For a routine, "done" is said of one occurrence."""

    why: Text = ""
    is_verdict: bool = False
    """The message is the owner's answer to a nudge."""

    due: Due | None = None
    snoozed_until: Instant | None = None


class State(Record):
    """An intent as it stood after this event, the last to change it. It has no words of any message.

    It makes a refold exact where the other records lack a detail. Only the fields that are given apply.
    """

    intent: IntentId
    follows_calendar: bool = False
    status: IntentStatus
    closed_by: Text | None
    last_at: Instant
    due: Instant | None
    all_day: bool
    missed: Count
    snoozed_until: Instant | None
    zone: Zone | None = None
    answered: bool = True
    awaits_answer: bool = False
    begun: bool = False
    reminder: bool = False
    old: bool = False
    imported_at: Instant | None = None
    done_through: Instant | None = None
    missed_due: Instant | None = None
    missed_at: Instant | None = None
    nudged_through: Instant = datetime.fromisoformat("1970-01-01T00:00Z")
    nudged_due: Instant | None = None
    new_at: Instant | None = None
    woke_at: Instant | None = None
    held_until: Instant | None = None
    owed_at: Instant | None = None


class Recorded(Record):
    """All the records on one event."""

    raised: tuple[Raised, ...] = Field(default=(), max_length=MOST_ITEMS, fail_fast=True)
    changes: tuple[Change, ...] = Field(default=(), fail_fast=True)
    states: tuple[State, ...] = Field(default=(), fail_fast=True)
    stale_before: Instant | None = None
    """Old messages were read anew here. A nudge that they would have caused before this time is not sent."""

    def packed(self) -> str | None:
        """The JSON that is stored, or None if there is nothing to store."""
        filled = {name for name, value in self if value}
        return self.model_dump_json(include=filled, exclude_unset=True) if filled else None

    @classmethod
    def unpacked(cls, stored: str | None) -> Self:
        return cls.model_validate_json(stored) if stored else cls()


def _masked(text: str, secrets: set[str]) -> str:
    runs = groupby(text.split(" "), lambda each: secrets.isdisjoint(verbatim_words(each)))
    return " ".join(" ".join(run) if shown else MASK for shown, run in runs)
