"""Finding the spaces that were folded before secrets were masked."""

from collections import deque

from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.core.space import RECENT_EVENTS
from nucleate.graph.curation.secret_answers import answer_in
from nucleate.graph.store.base import Store
from nucleate.streams.core.codec import event_from
from nucleate.streams.core.pages import log_of

MASKING_RULES = 2
"""The first version of the rules that masks."""

REMEMBERED_SPACES = 100_000


class OutdatedSpaces:
    """Such a space's nodes may hold a secret as a bare word, which only a refold can take out."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._safe: set[str] = set()

    def predates_masking(self, meta: SpaceMeta) -> bool:
        return meta.rules < MASKING_RULES

    def shows_secrets(self, name: str) -> bool:
        if name in self._safe:
            return False
        if any(map(self._has_secrets, filter(self.predates_masking, self._store.metas([name])))):
            return True
        self.mark_safe(name)
        return False

    def mark_safe(self, name: str) -> None:
        if len(self._safe) == REMEMBERED_SPACES:
            self._safe.clear()
        self._safe.add(name)

    def _has_secrets(self, meta: SpaceMeta) -> bool:
        recent = deque[LoggedEvent](maxlen=RECENT_EVENTS)
        for logged in map(event_from, log_of(self._store, meta)):
            if logged.is_masked or answer_in(logged, reversed(recent)):
                return True
            if logged.event.in_graph:
                recent.append(logged)
        return False
