"""The changes that a batch makes to one space, until they are committed."""

from nucleate.graph.core.log import Forgot, LoggedEvent
from nucleate.graph.core.meta import RULES_VERSION, Rereading, SpaceMeta
from nucleate.graph.core.pipeline import fold
from nucleate.graph.core.records import Recorded
from nucleate.graph.core.space import Space
from nucleate.graph.core.step import Changes
from nucleate.graph.intents.queries import published_state, refold_signals
from nucleate.graph.store.base import FORMAT_VERSION
from nucleate.graph.store.rows import EdgeRow, SpaceWrite
from nucleate.language.embedding.encoder import Encoder
from nucleate.schemas import Erase, Rebuild, Signal, Tick
from nucleate.streams.core.codec import event_row, node_row, signal_of, signal_row
from nucleate.streams.core.rereading import stale_before


class FoldError(Exception):
    """A rule raised on an event. The space may be half changed, and must be loaded again."""

    def __init__(self, logged: LoggedEvent, cause: Exception) -> None:
        super().__init__(f"folding it raised {type(cause).__name__}")
        self.logged = logged


class UnitOfWork:
    def __init__(self, space: Space, encoder: Encoder) -> None:
        self.space = space
        self.signals: list[Signal] = []
        self._encoder = encoder
        self._accepted: list[LoggedEvent] = []
        self._changes = Changes()
        space.meta.rules = min(space.meta.rules, RULES_VERSION)
        if not space.meta.position:
            space.meta.encoder, space.meta.rules = encoder.fingerprint, RULES_VERSION
            space.meta.format = FORMAT_VERSION
        elif space.meta.encoder != encoder.fingerprint:
            self._start_refold()

    def append(self, logged: LoggedEvent) -> list[Signal]:
        """Add an event to the log, and fold it unless a refold has yet to reach it."""
        if isinstance(logged.event, Rebuild) and logged.event.reread:
            self.space.meta.rereading = Rereading(self.space.meta.position)
            logged.recorded = Recorded(stale_before=stale_before(self.space, logged))
        if isinstance(logged.event, Rebuild | Forgot | Erase):
            self._start_refold()
        waiting = self.space.meta.refolding
        append_to(self.space.meta, logged)
        self._accepted.append(logged)
        return [] if waiting else self.fold(logged)

    def fold(self, logged: LoggedEvent) -> list[Signal]:
        """Fold the next event of the log, and number its signals unless they have been sent before."""
        meta = self.space.meta
        try:
            changes, announcements = fold(self.space, logged, self._encoder)
            fresh = announcements if logged.position > meta.announced else []
            if meta.published_state is not None and logged.position > meta.announced:
                fresh, meta.published_state = [*refold_signals(self.space, logged, fresh), *fresh], None
            signals = [signal_of(each, logged, seq) for seq, each in enumerate(fresh, meta.seq + 1)]
        except MemoryError:
            raise
        except Exception as error:
            raise FoldError(logged, error) from error
        self._changes.add(changes)
        if not meta.refolding:
            # The fold ignores a tick from a wrong clock, so after a refold that tick is not the last one.
            meta.last_tick = meta.last_folded_tick
        meta.seq += len(signals)
        meta.announced = max(meta.announced, logged.position)
        self.signals += signals
        return signals

    def _start_refold(self) -> None:
        self.space.meta.published_state = published_state(self.space)
        self.space = Space(self.space.meta.unfolded(self._encoder.fingerprint))
        self._changes = Changes()

    def write(self, partition: str | None) -> SpaceWrite:
        write = SpaceWrite(self.space.meta, partition, events=list(map(event_row, self._accepted)))
        write.purges = write.meta.purging
        write.meta.purging &= write.meta.refolding
        write.signals = list(map(signal_row, self.signals))
        for node_id, (node, position) in self._changes.nodes.items():
            if node is None:
                write.removed_nodes.append(node_id)
            else:
                write.nodes.append(node_row(node, position))
        removed = set(write.removed_nodes)
        for key, (weight, position) in self._changes.edges.items():
            if weight is None:
                write.removed_edges.append(key)
            elif key.source not in removed and key.target not in removed:
                write.edges.append(EdgeRow(*key, weight, position))
        return write


def append_to(meta: SpaceMeta, logged: LoggedEvent) -> None:
    """Give the event the next position of the space's log, and count it."""
    logged.position = meta.position = meta.position + 1
    meta.events += logged.event.in_graph
    if isinstance(logged.event, Tick):
        meta.last_tick = max(logged.at, meta.last_tick or logged.at)
