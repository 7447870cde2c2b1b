"""Refolding many spaces, one at a time, at a pace, and on from where a run was cut short."""

import json
import time
from collections.abc import Callable, Iterator

from nucleate.graph.head import RULES_VERSION, Head
from nucleate.graph.store.base import Store
from nucleate.streams import encoders

FACT = "rebuilding"


class Rebuilding:
    """Spaces go in the order of their names, and the store keeps the last that was finished."""

    def __init__(self, store: Store, *, outdated: bool, restart: bool) -> None:
        self._store, self._outdated = store, outdated
        self._run = [RULES_VERSION, store.fact(encoders.FACT)]
        *run, last = json.loads(store.fact(FACT) or "[null]")
        self.after: str | None = last if run == self._run and not (restart or outdated) else None

    def left(self) -> list[Head]:
        heads = [head for head in self._store.heads() if not head.empty and head.name > (self.after or "")]
        wanted = [head for head in heads if not self._outdated or head.rules < RULES_VERSION]
        return sorted(wanted, key=lambda head: head.name)

    def run(self, rebuild: Callable[[str], object], events_a_second: float) -> Iterator[str]:
        """A rate of 0 is no limit."""
        rest_until = 0.0
        for head in self.left():
            time.sleep(max(0, rest_until - time.monotonic()))
            if events_a_second:
                rest_until = time.monotonic() + (head.position - head.start) / events_a_second
            rebuild(head.name)
            self._reached(head.name)
            yield head.name
        self._reached(None)

    def _reached(self, name: str | None) -> None:
        # A run over the outdated needs no place: a space that it has finished is no longer one.
        if not self._outdated:
            self._store.record(FACT, json.dumps([*self._run, name]), replace=True)
