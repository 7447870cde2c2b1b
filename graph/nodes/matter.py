"""What a later message can be about: an intent, or a concern that may become one."""

from collections.abc import Iterable
from datetime import datetime

from nucleate.graph.intents import tuning
from nucleate.graph.nodes.base import StoredNode

ANY_OWNER = ""
"""Stands for every speaker whose role is `user`."""


class Matter(StoredNode):
    words: tuple[str, ...]
    """The telling words of the clause that raised it."""

    around: tuple[str, ...] = ()
    """Those said beside it, and of it since, latest last."""

    owners: tuple[str, ...] = (ANY_OWNER,)
    """The names of those whose affair it is, in lower case."""

    evidence: list[str]
    last_at: datetime
    last_speaker: str | None = None
    awaits_answer: bool = False
    """The latest word on it was someone's question or request."""

    @property
    def matchable(self) -> bool:
        return True

    @property
    def fresh_at(self) -> datetime:
        """When its silence starts to count."""
        return self.last_at

    def learn(self, words: Iterable[str]) -> None:
        new = [word for word in dict.fromkeys(words) if word not in self.words][: tuning.OWN_WORDS]
        self.around = (*(word for word in self.around if word not in new), *new)[-tuning.AROUND_WORDS :]
