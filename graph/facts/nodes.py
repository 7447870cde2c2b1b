"""The stored facts, states, patterns, pins and corrections, and their indexes."""

from datetime import date, datetime
from itertools import pairwise
from statistics import median_low
from typing import Literal, NamedTuple, TypeVar, cast

from nucleate.graph.core.indexes import grouped_index, keyed_index
from nucleate.graph.core.node import StoredNode
from nucleate.graph.core.space import Space
from nucleate.graph.facts import tuning
from nucleate.language.reader.claims import Claim
from nucleate.schemas import Fact, Node, Note, Pattern, State

PAST_RANK_FACTOR = 0.7

RHYTHMS = {1: "most days", 7: "about weekly", 14: "about every other week", 30: "about monthly"}


class Assertion(StoredNode):
    """A node that states something, and that holds until it is ended, corrected or expires."""

    title: str
    status: str = "holds"
    first_at: datetime
    last_at: datetime
    evidence: list[str]

    @property
    def holds(self) -> bool:
        return self.status in ("holds", "open")

    @property
    def contradicted(self) -> bool:
        """Neither it nor its evidence may be cited as true now."""
        return self.status not in ("holds", "open")

    @property
    def caption(self) -> str:
        return self.title if self.holds else f"{self.title} ({self.status})"

    def rank_factor(self, now: datetime) -> float:
        return PAST_RANK_FACTOR if self.contradicted else 1.0


class Sighting(NamedTuple):
    """One event's statement of a fact: from when it says that the fact holds, and when that was learned."""

    since: datetime
    position: int
    learned: datetime
    event: str
    thread: str
    annotated: bool = False
    """A language model read the fact in the event. The rules did not."""


class StoredFact(Assertion):
    prefix = "fact-"
    public = Fact
    plural = "facts"

    type: Literal["fact"] = "fact"
    subject: str
    predicate: str
    object: str
    rivalry: str
    """Its slot: a key that is shared by all the facts that could end one another."""

    denial: bool = False
    """It only records that something has ended, so readers do not see it."""

    sightings: tuple[Sighting, ...] = ()
    """The first sighting, and the latest few."""

    valid_from: datetime
    valid_until: datetime | None = None
    learned_at: datetime
    ended_by: str | None = None

    @property
    def claim(self) -> Claim:
        return Claim(self.subject, self.predicate, self.object, ended=self.denial)

    @property
    def holds(self) -> bool:
        return self.status == "holds" and not self.denial

    @property
    def caption(self) -> str:
        if self.denial:
            return ""
        return f"{self.title} (until {self.valid_until:%Y-%m-%d})" if self.valid_until else super().caption

    def view(self, now: datetime) -> Node | None:
        return None if self.denial else super().view(now)


class StoredState(Assertion):
    prefix = "state-"
    public = State
    plural = "states"

    type: Literal["state"] = "state"
    subject: str
    text: str
    expires_at: datetime


class StoredPattern(Assertion):
    prefix = "pattern-"
    public = Pattern
    plural = "patterns"
    groups_events = False

    type: Literal["pattern"] = "pattern"
    subject: str
    habit: str
    """The key that later reports of the same activity are looked up by."""

    days: int = 0
    dates: tuple[date, ...] = ()
    """The latest few days on which it was reported."""

    @property
    def holds(self) -> bool:
        return self.status == "holds" and self.days >= tuning.PATTERN_DAYS

    @property
    def rhythm(self) -> str:
        gap = median_low([(later - earlier).days for earlier, later in pairwise(self.dates)] or [1])
        usual = (words for days, words in RHYTHMS.items() if abs(gap - days) <= days // 7)
        return next(usual, f"about every {gap} days")

    @property
    def caption(self) -> str:
        return f"{self.title} (on {self.days} days, {self.rhythm})" if self.holds else ""

    def view(self, now: datetime) -> Node | None:
        return super().view(now) if self.holds else None


class StoredPin(Assertion):
    prefix = "pin-"
    public = Note
    plural = "pins"

    type: Literal["pin"] = "pin"
    replaces: tuple[str, ...] = ()


class StoredCorrection(Assertion):
    prefix = "correction-"
    public = Note
    plural = "corrections"

    type: Literal["correction"] = "correction"
    replaces: tuple[str, ...] = ()

    @property
    def caption(self) -> str:
        """Empty, because recall returns the correcting event itself."""
        return ""


AssertionT = TypeVar("AssertionT", bound=Assertion)

ASSERTIONS_BY_EVIDENCE = keyed_index(Assertion, lambda node: node.evidence)
CURRENT_BY_TYPE = grouped_index(
    Assertion, lambda node: (type(node), node.last_at.timestamp()) if node.holds else None
)
CORRECTIONS = keyed_index(StoredCorrection, lambda correction: correction.replaces)
"""The corrections, by the id of each event that they replace."""


def current_assertions(space: Space, kind: type[AssertionT], most: int) -> list[AssertionT]:
    """The latest few of a kind that hold, latest first."""
    return cast("list[AssertionT]", space.index(CURRENT_BY_TYPE).last(kind, most)[::-1])


def latest_correction(space: Space, event_id: str) -> StoredCorrection | None:
    """The latest correction of an event, following any corrections of that correction."""
    found, seen = None, set()
    while event_id not in seen and (own := space.index(CORRECTIONS).having(event_id)):
        seen.add(event_id)
        found = max(own, key=lambda each: (each.first_at, each.id))
        event_id = "".join(found.evidence[:1])
    return found
