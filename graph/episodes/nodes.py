"""A thread, with the sitting that is under way in it."""

from datetime import datetime
from typing import Literal

from nucleate.graph.core.derived import DerivedNode
from nucleate.graph.core.indexes import SortedIds
from nucleate.graph.core.node import Mutable, StoredNode
from nucleate.graph.core.quotes import Quotes, summary_of
from nucleate.graph.core.space import Index
from nucleate.graph.core.step import Step, cached_per_step
from nucleate.schemas import Episode, Saga, Thread
from nucleate.schemas.events import BaseEvent


class SittingSummary(Mutable):
    """What is kept of one sitting, for its episode."""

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
    """The latest that are in no episode, and wait for a related one."""

    prefix = "loose-"
    type: Literal["loose_sittings"] = "loose_sittings"
    digests: tuple[SittingSummary, ...] = ()


class Threads(Index[StoredThread]):
    of = StoredThread

    def __init__(self) -> None:
        self.by_name: dict[str, StoredThread] = {}
        self.sitting = SortedIds()
        """Those with a sitting under way, by its latest event."""

    def put(self, node: StoredThread) -> None:
        self.by_name[node.title] = node
        self.sitting.place(node.id, node.sitting.last_at.timestamp() if node.sitting else None)

    def drop(self, node: StoredThread) -> None:
        del self.by_name[node.title]
        self.sitting.place(node.id, None)


def thread_name(event: BaseEvent) -> str:
    """An activity's source serves as its thread."""
    # Not `getattr`: a model takes long to find that it lacks a field.
    return vars(event).get("thread") or vars(event).get("source") or ""


@cached_per_step
def thread_of(step: Step) -> StoredThread:
    name = thread_name(step.event)
    if (thread := step.space.index(Threads).by_name.get(name)) is None:
        thread = StoredThread(
            id=step.new_id(StoredThread), title=name, first_at=step.at, last_at=step.at, evidence=[]
        )
        step.cite(thread.id, thread.evidence)
        step.save(thread)
    return thread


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
