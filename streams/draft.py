"""One space's share of a batch, until it is committed."""

from nucleate.graph.changes import Changes
from nucleate.graph.fold import fold
from nucleate.graph.head import RULES_VERSION
from nucleate.graph.log import LoggedEvent
from nucleate.graph.remains import Forgot
from nucleate.graph.space import Space
from nucleate.graph.store.rows import EdgeRow, SpaceWrite
from nucleate.graph.told import corrections, told_of
from nucleate.language.encoder import Encoder
from nucleate.schemas import Erase, Rebuild, Signal, Tick
from nucleate.streams.codec import event_row, node_row, signal_of, signal_row


class FoldError(Exception):
    """A rule raised on an event. The space that it was folded into is spoilt."""

    def __init__(self, logged: LoggedEvent, cause: Exception) -> None:
        super().__init__(f"folding it raised {type(cause).__name__}")
        self.logged = logged


class Draft:
    def __init__(self, space: Space, encoder: Encoder) -> None:
        self.space = space
        self.signals: list[Signal] = []
        self._encoder = encoder
        self._accepted: list[LoggedEvent] = []
        self._changes = Changes()
        space.head.rules = min(space.head.rules, RULES_VERSION)
        if not space.head.position:
            space.head.encoder, space.head.rules = encoder.fingerprint, RULES_VERSION
        elif space.head.encoder != encoder.fingerprint:
            self._start_refold()

    def append(self, logged: LoggedEvent) -> list[Signal]:
        """Add an event to the log, and fold it unless a refold has yet to reach it."""
        if isinstance(logged.event, Rebuild | Forgot | Erase):
            self._start_refold()
        head = self.space.head
        waiting = head.refolding
        logged.position = head.position = head.position + 1
        head.events += logged.event.in_graph
        if isinstance(logged.event, Tick):
            head.last_tick = max(logged.at, head.last_tick or logged.at)
        self._accepted.append(logged)
        return [] if waiting else self.fold(logged)

    def fold(self, logged: LoggedEvent) -> list[Signal]:
        """Fold the next event of the log, and number its signals unless they have been sent before."""
        head = self.space.head
        try:
            changes, announcements = fold(self.space, logged, self._encoder)
            fresh = announcements if logged.position > head.announced else []
            if head.told is not None and logged.position > head.announced:
                fresh, head.told = [*corrections(self.space, logged, fresh), *fresh], None
            signals = [signal_of(each, logged, seq) for seq, each in enumerate(fresh, head.seq + 1)]
        except MemoryError:
            raise
        except Exception as error:
            raise FoldError(logged, error) from error
        self._changes.add(changes)
        if not head.refolding:
            # The fold disbelieves a tick from a wrong clock, so a refold takes back the time that it gave.
            head.last_tick = head.last_folded_tick
        head.seq += len(signals)
        head.announced = max(head.announced, logged.position)
        self.signals += signals
        return signals

    def _start_refold(self) -> None:
        self.space.head.told = told_of(self.space)
        self.space = Space(self.space.head.unfolded(self._encoder.fingerprint))
        self._changes = Changes()

    def write(self, lane: str | None) -> SpaceWrite:
        write = SpaceWrite(self.space.head, lane, events=list(map(event_row, self._accepted)))
        write.purges = write.head.purging
        write.head.purging &= write.head.refolding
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
