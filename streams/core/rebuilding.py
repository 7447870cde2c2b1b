"""Refolding many spaces, one at a time and at a limited rate. A run that was cut short is resumed."""

import json
import time
from collections.abc import Callable, Iterator

from nucleate.graph.core.meta import RULES_VERSION, SpaceMeta
from nucleate.graph.store.base import Store
from nucleate.language.reader.message import READER_VERSION
from nucleate.streams.core import encoders

FACT = "rebuilding"


def has_old_readings(meta: SpaceMeta) -> bool:
    return meta.oldest_reader is not None and meta.oldest_reader < READER_VERSION


class RebuildRun:
    """Spaces go in the order of their names, and the store keeps the last that was finished."""

    def __init__(self, store: Store, *, outdated: bool, restart: bool, reread: bool) -> None:
        self._store, self._outdated, self._reread = store, outdated, reread
        self._run = [RULES_VERSION, store.fact(encoders.FACT), READER_VERSION if reread else None]
        *run, last = json.loads(store.fact(FACT) or "[null]")
        self.after: str | None = last if run == self._run and not (restart or outdated) else None

    def left(self) -> list[SpaceMeta]:
        metas = [meta for meta in self._store.metas() if not meta.empty and meta.name > (self.after or "")]
        wanted = [meta for meta in metas if not self._outdated or self._is_outdated(meta)]
        return sorted(wanted, key=lambda meta: meta.name)

    def _is_outdated(self, meta: SpaceMeta) -> bool:
        return meta.rules < RULES_VERSION or (self._reread and has_old_readings(meta))

    def run(self, rebuild: Callable[[str], object], events_a_second: float) -> Iterator[str]:
        """A rate of 0 is no limit."""
        rest_until = 0.0
        for meta in self.left():
            time.sleep(max(0, rest_until - time.monotonic()))
            if events_a_second:
                rest_until = time.monotonic() + (meta.position - meta.start) / events_a_second
            rebuild(meta.name)
            self._checkpoint(meta.name)
            yield meta.name
        self._checkpoint(None)

    def _checkpoint(self, name: str | None) -> None:
        # A run over the outdated needs no place: a space that it has finished is no longer one.
        if not self._outdated:
            self._store.record(FACT, json.dumps([*self._run, name]), replace=True)
