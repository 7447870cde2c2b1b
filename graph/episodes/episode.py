"""Episodes, and the sagas that they make up."""

from typing import Literal

from nucleate.graph.core.derived import DerivedNode
from nucleate.graph.core.quotes import summary_of
from nucleate.schemas import Episode, Saga


class Summarised(DerivedNode):
    abstract: str = ""
    """A summary that was given, in place of the quotes."""

    @property
    def summary(self) -> str:
        return self.abstract or summary_of(self.quotes)

    @property
    def caption(self) -> str:
        return f"{self.title}. {self.summary}"


class StoredEpisode(Summarised):
    prefix = "episode-"
    public = Episode
    plural = "episodes"

    type: Literal["episode"] = "episode"
    sittings: int = 0
    emotion: float = 0.0
    subjects: dict[str, float]
    """Its main concepts and entities with their weights, heaviest first."""

    entities: tuple[str, ...] = ()
    sagas: tuple[str, ...] = ()


class StoredSaga(Summarised):
    prefix = "saga-"
    public = Saga
    plural = "sagas"

    type: Literal["saga"] = "saga"
    entity: str
    episodes: int = 0
