"""What the dashboard shows."""

from collections.abc import Sequence

from nucleate.operations.base import OperationsBase, require_range
from nucleate.operations.operation import Operation
from nucleate.schemas import Outlook, Pipeline, Sky, Vitals
from nucleate.schemas.decoding import require_name

MOST_CONSTELLATIONS = 2000
MOST_EXPLAINED = 200


class DashboardOperations(OperationsBase):
    @Operation("read", pool="dashboard", tag="Dashboard")
    def outlook(self, space: str, *, limit: int = 20) -> Outlook:
        """The most pressing intents, each with its density curve and messages, and what may form next."""
        require_range("limit", limit, 1, MOST_EXPLAINED)
        with self._reading(space) as backend:
            return backend.outlook(space, limit)

    @Operation("search", pool="dashboard", tag="Dashboard")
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
        require_range("limit", limit, 1, MOST_CONSTELLATIONS)
        require_range("The number of seats and ids", len(seats) + len(holding), 0, MOST_CONSTELLATIONS)
        with self._reading(space) as backend:
            return backend.star_map.sky(space, limit, set(seats), set(holding), words=words)

    @Operation("read", tag="Dashboard")
    def vitals(self, space: str) -> Vitals:
        """A space's rate of events, latency, snapshot age, crystallizations, feedback and rejects."""
        require_name(space)
        with self._using() as backend:
            return backend.vitals(space)

    @Operation("read", pool="search", tag="Dashboard")
    def pipeline(self) -> Pipeline:
        """The servers, the workers, the lag of each partition and the outbox, for all spaces together."""
        with self._using() as backend:
            return backend.pipeline()
