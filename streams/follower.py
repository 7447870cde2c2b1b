"""Following the stored signals, in either mode."""

from collections.abc import Callable, Iterator

from nucleate.graph.head import Head
from nucleate.graph.store.errors import StoreUnavailableError
from nucleate.schemas import Signal
from nucleate.streams.reader import Reader


class Follower:
    """Gives each signal once and in order, for one space or all. By default it starts from now."""

    def __init__(
        self,
        reader: Reader,
        space: str | None,
        after: int | None,
        on_trouble: Callable[[str], None],
        wake: Callable[[], object] | None,
    ) -> None:
        self._reader, self._space, self._after, self._on_trouble = reader, space, after or 0, on_trouble
        self._seen = {head.name: head.seq for head in self._heads()} if after is None else {}
        self._wake, self._troubled = wake, False

    def _heads(self) -> list[Head]:
        return self._reader.heads() if self._space is None else [self._reader.head(self._space)]

    def poll(self) -> Iterator[Signal]:
        """What is new since the last call. An outage is reported once, and loses nothing."""
        try:
            if self._wake:
                self._wake()
            for head in self._heads():
                if head.seq > (seen := self._seen.get(head.name, self._after)):
                    for signal in self._reader.signals(head.name, seen):
                        self._seen[head.name] = signal.seq
                        yield signal
        except StoreUnavailableError as error:
            if not self._troubled:
                self._on_trouble(str(error))
            self._troubled = True
        else:
            self._troubled = False
