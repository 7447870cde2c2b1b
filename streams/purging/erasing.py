"""Emptying a space. The `erase` becomes the first event of its log, and all before it goes in slices."""

from nucleate.graph.log import LoggedEvent
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import SpaceWrite
from nucleate.streams.draft import Draft
from nucleate.streams.purging import Purge
from nucleate.streams.purging.rejects import names

WIPED_ROWS = 1000


def erase(store: Store, draft: Draft, logged: LoggedEvent) -> Purge:
    """Append an `erase` to the draft, and return what else its commit must do."""
    draft.append(logged)
    head = draft.space.head
    head.erased, head.purging = head.position, True
    head.folded = head.announced = head.start
    head.events, head.last_tick, head.told = 0, None, None
    head.oldest, head.exempt = None, {}
    rejects = store.rejects_of(head.name) + [row for row in store.rejects_of(None) if names(row, head.name)]
    return Purge(head.name, removed_rejects=[row.id for row in rejects], erases=True)


def wipe(store: Store, write: SpaceWrite) -> SpaceWrite:
    """Add one slice of removals. Nothing is folded until the last, so every stored signal is an old one."""
    head = write.head
    write.removed_signals = [row.seq for row in store.signals(head.name, 0, WIPED_ROWS)]
    if len(write.removed_signals) < WIPED_ROWS:
        until = min(head.wiped + WIPED_ROWS, head.start)
        write.removed_events, head.wiped = list(range(head.wiped + 1, until + 1)), until
    return write
