"""A thread, with the sitting that is under way in it."""

from datetime import datetime
from typing import Literal

from nucleate.graph.mutable import Mutable
from nucleate.graph.nodes.base import StoredNode
from nucleate.graph.nodes.drawn import Drawn
from nucleate.graph.quotes import Quotes, summary_of
from nucleate.schemas import Thread


class Digest(Mutable):
    """What is kept of one sitting, for its episode."""

    first_at: datetime
    last_at: datetime
    subjects: dict[str, float]
    quotes: Quotes = ()
    emotion: float = 0.0
    episode: str | None = None


class StoredThread(Drawn):
    prefix = "thread-"
    public = Thread
    plural = "threads"

    type: Literal["thread"] = "thread"
    speakers: tuple[str, ...] = ()
    size: int = 0
    sitting: Digest | None = None

    @property
    def summary(self) -> str:
        return summary_of(self.quotes)


class LooseSittings(StoredNode):
    """The latest that are in no episode, and wait for a related one."""

    prefix = "loose-"
    type: Literal["loose_sittings"] = "loose_sittings"
    digests: tuple[Digest, ...] = ()
