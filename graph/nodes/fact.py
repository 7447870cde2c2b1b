"""A fact, with each time that it was stated."""

from datetime import datetime
from typing import Literal, NamedTuple

from nucleate.graph.nodes.held import Held
from nucleate.language.claims import Claim
from nucleate.schemas import Fact, Node


class Sighting(NamedTuple):
    since: datetime
    position: int
    learned: datetime
    event: str
    thread: str
    annotated: bool = False
    """A language model read it, and not the rules."""


class StoredFact(Held):
    prefix = "fact-"
    public = Fact
    plural = "facts"

    type: Literal["fact"] = "fact"
    subject: str
    predicate: str
    object: str
    rivalry: str
    """Shared by the facts that could end one another."""

    denial: bool = False
    """It only says that something has ended, so readers do not see it."""

    sightings: tuple[Sighting, ...] = ()
    """The first, and the latest few."""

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
    def contradicted(self) -> bool:
        return self.status != "holds"

    @property
    def caption(self) -> str:
        if self.denial:
            return ""
        return f"{self.title} (until {self.valid_until:%Y-%m-%d})" if self.valid_until else super().caption

    def view(self, now: datetime) -> Node | None:
        return None if self.denial else super().view(now)
