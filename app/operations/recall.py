"""Recall, and what an assistant is told."""

from collections.abc import Iterable
from datetime import date
from typing import get_args

from nucleate.graph.recall.retrieval import EVENTS, Question
from nucleate.graph.recall.search.corpus import Filter
from nucleate.operations.base import Operations, within
from nucleate.queries.nodes import kinds
from nucleate.schemas import Hit, Prompt, Receipt, Snapshot, limits
from nucleate.schemas.results.recall import RecallMode


class RecallOperations(Operations):
    def context(self, space: str) -> Snapshot:
        """What an assistant should have in mind, as of the space's latest event or tick."""
        with self._reading(space) as backend:
            return backend.context(space)

    def recall(
        self,
        space: str,
        query: str,
        *,
        k: int = 10,
        mode: RecallMode = "hybrid",
        only: str | Iterable[str] = (),
        since: date | None = None,
        until: date | None = None,
        types: str | Iterable[str] = (),
        tags: str | Iterable[str] = (),
        thread: str | None = None,
        speaker: str | None = None,
        current_thread: str | None = None,
        min_score: float = 0.0,
    ) -> list[Hit]:
        """The events and nodes that fit a query, best first.

        `only` names kinds, such as "events" or "intents". The next six filter: by [since, until), any of
        the events' `types`, all of the `tags`, `thread` and `speaker`. `current_thread` only favours.
        """
        within("k", k, 0, limits.HITS)
        if mode not in get_args(RecallMode):
            raise ValueError(f"There is no mode {mode!r}. Choose from {', '.join(get_args(RecallMode))}.")
        if (only := _listed(only)) and (unknown := set(only) - {EVENTS, *kinds()}):
            raise ValueError(
                f"There is no kind {min(unknown)!r}. Choose from {EVENTS}, {', '.join(sorted(kinds()))}."
            )
        with self._reading(space) as backend:
            start, end = (None if each is None else self._moment(space, each) for each in (since, until))
            where = Filter(start, end, _listed(types), _listed(tags), thread, speaker)
            return backend.search.recall(
                space, Question(query, k, mode, only, where, current_thread, min_score)
            )

    def adjacent(self, space: str, topic: str, *, k: int = 10) -> list[Hit]:
        """The concepts and entities that border a topic, but have hardly been spoken of."""
        within("k", k, 0, limits.HITS)
        with self._reading(space) as backend:
            return backend.search.adjacent(space, Question(topic, k))

    def prompt(
        self,
        space: str,
        message: str | None = None,
        *,
        thread: str | None = None,
        max_tokens: int = 1500,
        mark: bool = False,
    ) -> Prompt:
        """What an assistant should be told before it answers a message, by default the thread's latest.

        With `mark`, what it recalls is recorded as `recalled`.
        """
        with self._reading(space) as backend:
            prompt = backend.search.prompt(space, message, thread, max_tokens)
            if mark and prompt.recalled:
                self.recalled(space, prompt.recalled)
            return prompt

    def recalled(self, space: str, ids: str | Iterable[str]) -> Receipt:
        """Record that events or nodes were used. That revives their concepts, and rests them for a day."""
        return self._command("recalled", space, ids=list(_listed(ids)))


def _listed(values: str | Iterable[str] | None) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(values or ())
