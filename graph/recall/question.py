"""What is asked, and what is found."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from nucleate.graph.recall.spreading import Spot
from nucleate.graph.search import ANYWHERE, Where
from nucleate.schemas import EdgeType
from nucleate.schemas.recall import RecallMode

EVENTS = "events"


@dataclass(frozen=True)
class Question:
    text: str
    k: int = 10
    mode: RecallMode = "hybrid"
    only: Collection[str] = ()
    """Plurals of the kinds that may be returned. Empty allows all."""

    where: Where = ANYWHERE
    current_thread: str | None = None
    min_score: float = 0.0
    without: Collection[str] = ()

    @property
    def wants_events(self) -> bool:
        return not self.only or EVENTS in self.only


class Found(NamedTuple):
    spot: Spot
    score: float
    agreeing: int = 0
    """How many of words and meaning led to it."""

    path: tuple[tuple[Spot, EdgeType | None], ...] = ()
