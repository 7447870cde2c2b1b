"""What the dashboard shows."""

import time
from collections.abc import Sequence

from nucleate.operations.base import Operations, require_name, within
from nucleate.queries.outlook import outlook_of
from nucleate.queries.vitals import vitals_of
from nucleate.schemas import Outlook, Pipeline, Sky, Vitals

MOST_CONSTELLATIONS = 2000
MOST_EXPLAINED = 200


class ShowingOperations(Operations):
    def outlook(self, space: str, *, limit: int = 20) -> Outlook:
        """The most pressing intents, each with its density curve and messages, and what may form next."""
        within("limit", limit, 1, MOST_EXPLAINED)
        with self._reading(space) as backend:
            return outlook_of(backend.store, backend.cache.current(space), limit)

    def sky(
        self,
        space: str,
        *,
        limit: int = 300,
        seats: Sequence[str] = (),
        holding: Sequence[str] = (),
        words: bool = False,
    ) -> Sky:
        """At most `limit` constellations of the star map, by default those that stand out.

        `seats` names them by place instead, as in "people:0", and `holding` by their own ids or their
        events'. With `words`, every star has its text.
        """
        within("limit", limit, 1, MOST_CONSTELLATIONS)
        within("The number of seats and ids", len(seats) + len(holding), 0, MOST_CONSTELLATIONS)
        with self._reading(space) as backend:
            return backend.star_map.sky(space, limit, set(seats), set(holding), words=words)

    def vitals(self, space: str) -> Vitals:
        """A space's rate of events, latency, snapshot age, crystallizations, feedback and rejects."""
        require_name(space)
        with self._using() as backend:
            kept = backend.snapshots.versions([space]).get(space) if backend.snapshots else None
            return vitals_of(backend.store, backend.reader, space, kept, time.time())

    def pipeline(self) -> Pipeline:
        """The servers, the workers, the lag of each partition and the outbox, for all spaces together."""
        with self._using() as backend:
            return backend.pipeline()
