"""Recall, and what an assistant is told."""

from collections.abc import Iterable
from datetime import date
from typing import Any, get_args

from nucleate.operations.base import OperationsBase, require_range
from nucleate.operations.operation import Operation
from nucleate.schemas import Hit, Prompt, Receipt, Snapshot, limits
from nucleate.schemas.results.recall import RecallMode


class RecallOperations(OperationsBase):
    @Operation("read", own_route=True)
    def context(self, space: str) -> Snapshot:
        """What an assistant should have in mind, as of the space's latest event or tick."""
        with self._reading(space) as backend:
            return backend.context(space)

    @Operation("search", pool="search")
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
        require_range("k", k, 0, limits.HITS)
        if mode not in get_args(RecallMode):
            raise ValueError(f"There is no mode {mode!r}. Choose from {', '.join(get_args(RecallMode))}.")
        with self._reading(space) as backend:
            start, end = (None if each is None else backend.moment(space, each) for each in (since, until))
            filters: dict[str, Any] = {"since": start, "until": end, "thread": thread, "speaker": speaker}
            filters |= {"kinds": _listed(types), "tags": _listed(tags)}
            return backend.search.find(
                space, query, k, mode, _listed(only), current_thread, min_score, **filters
            )

    @Operation("search", pool="search")
    def adjacent(self, space: str, topic: str, *, k: int = 10) -> list[Hit]:
        """The concepts and entities that border a topic, but have hardly been spoken of."""
        require_range("k", k, 0, limits.HITS)
        with self._reading(space) as backend:
            return backend.search.adjacent(space, topic, k)

    @Operation("search", pool="search", writes_if=lambda given: bool(given.get("mark")))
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

    @Operation("write")
    def recalled(self, space: str, ids: str | Iterable[str]) -> Receipt:
        """Record that events or nodes were used. That revives their concepts, and rests them for a day."""
        return self._command("recalled", space, ids=list(_listed(ids)))


def _listed(values: str | Iterable[str] | None) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(values or ())
