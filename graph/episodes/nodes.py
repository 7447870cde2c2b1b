"""Threads, the summaries of their sittings, episodes and sagas."""

from datetime import datetime
from typing import Literal

from nucleate.graph.core.derived import DerivedNode
from nucleate.graph.core.indexes import keyed_index, sorted_index
from nucleate.graph.core.node import Mutable, StoredNode
from nucleate.graph.core.quotes import Quotes, summary_of
from nucleate.schemas import Episode, Saga, Thread
from nucleate.schemas.events import BaseEvent


class SittingSummary(Mutable):
    """What an episode needs to know of one sitting."""

    first_at: datetime
    last_at: datetime
    subjects: dict[str, float]
    quotes: Quotes = ()
    emotion: float = 0.0
    episode: str | None = None


class StoredThread(DerivedNode):
    prefix = "thread-"
    public = Thread
    plural = "threads"

    type: Literal["thread"] = "thread"
    speakers: tuple[str, ...] = ()
    size: int = 0
    sitting: SittingSummary | None = None

    @property
    def summary(self) -> str:
        return summary_of(self.quotes)


class LooseSittings(StoredNode):
    """The latest sittings that are in no episode. Each waits for a related sitting."""

    prefix = "loose-"
    type: Literal["loose_sittings"] = "loose_sittings"
    digests: tuple[SittingSummary, ...] = ()


def thread_name(event: BaseEvent) -> str:
    """Return the name of an event's thread. An activity's source serves as its thread."""
    # `getattr` is slow on a pydantic model that lacks the field.
    return vars(event).get("thread") or vars(event).get("source") or ""


class Summarised(DerivedNode):
    abstract: str = ""
    """A summary that a language model wrote. It replaces the quotes."""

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


THREADS_BY_NAME = keyed_index(StoredThread, lambda thread: [thread.title])
ACTIVE_THREADS = sorted_index(StoredThread, lambda thread: thread.sitting.last_at if thread.sitting else None)
"""The threads with an open sitting, by the time of its latest event."""
EPISODES_BY_TIME = sorted_index(StoredEpisode, lambda episode: episode.last_at)
SAGAS_BY_TIME = sorted_index(StoredSaga, lambda saga: saga.last_at)
