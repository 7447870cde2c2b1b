"""Following the stored signals, in either mode."""

from collections.abc import Callable, Iterator

from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.store.errors import StoreUnavailableError
from nucleate.queries.spaces import SpaceQueries
from nucleate.schemas import Signal


class SignalFollower:
    """Gives each signal once and in order, for one space or all. By default it starts from now."""

    def __init__(
        self,
        reader: SpaceQueries,
        space: str | None,
        after: int | None,
        on_outage: Callable[[str], None],
        wake: Callable[[], object] | None,
    ) -> None:
        self._reader, self._space, self._after, self._on_outage = reader, space, after or 0, on_outage
        self._seen = {meta.name: meta.seq for meta in self._metas()} if after is None else {}
        self._wake, self._outage_reported = wake, False

    def _metas(self) -> list[SpaceMeta]:
        return self._reader.metas() if self._space is None else [self._reader.meta(self._space)]

    def poll(self) -> Iterator[Signal]:
        """What is new since the last call. An outage is reported once, and loses nothing."""
        try:
            if self._wake:
                self._wake()
            for meta in self._metas():
                if meta.seq > (seen := self._seen.get(meta.name, self._after)):
                    for signal in self._reader.signals(meta.name, seen):
                        self._seen[meta.name] = signal.seq
                        yield signal
        except StoreUnavailableError as error:
            if not self._outage_reported:
                self._on_outage(str(error))
            self._outage_reported = True
        else:
            self._outage_reported = False
