"""Blanking the stored signals that were derived from forgotten events."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from nucleate.graph.core.log import Nudged
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.intents import tuning
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import EventRow, SignalRow
from nucleate.schemas import Intent, Signal
from nucleate.streams.core.codec import signal_row
from nucleate.streams.core.pages import signals_after
from nucleate.streams.erasure.provenance import Provenance

BLANK = "signal.forgotten"
WORDLESS = (BLANK, "space.refolded", "space.erased")


class Blanked(NamedTuple):
    rows: list[SignalRow]
    nodes: set[str]
    """The ids of the nodes that the blanks were about."""

    nudged: Nudged | None


def blanked_signals(store: Store, meta: SpaceMeta, forgotten: Sequence[EventRow], now: datetime) -> Blanked:
    """A nudge that only names a forgotten event keeps its words, since it may be yet to be delivered."""
    provenance, ids = Provenance(store, meta, forgotten), {row.event_id for row in forgotten}
    nudged = Nudged(since=meta.clock - tuning.STALE_AFTER) if meta.clock else None
    rows, nodes = [], set()
    for signal in signals_after(store, meta.name, 0):
        # A refold's retraction has only an id. That of a declined request shows the whole intent.
        if signal.type in WORDLESS or (signal.node and not signal.node.model_dump(exclude={"id", "type"})):
            continue
        names = provenance.names_forgotten(signal)
        if provenance.is_derived(signal) or (names and not signal.nudge):
            rows.append(_blank(signal, now))
            nodes.update([signal.node.id] if signal.node else [])
        elif signal.nudge and signal.node:
            if names:
                rows.append(_without(signal, ids))
            if nudged and signal.nudge.stale_at >= nudged.since:
                nudged.kept[signal.node.id] = signal.at
    return Blanked(rows, nodes, nudged)


def _without(nudge: Signal, ids: set[str]) -> SignalRow:
    assert isinstance(nudge.node, Intent)
    if nudge.cause in ids:
        nudge.cause, nudge.meta = "", None
    nudge.evidence = nudge.node.evidence = [each for each in nudge.evidence if each not in ids]
    return signal_row(nudge)


def _blank(signal: Signal, now: datetime) -> SignalRow:
    """Its type changes too, so that no consumer meets a nudge without a text."""
    kept = {"id": signal.id, "space": signal.space, "seq": signal.seq, "historic": signal.historic}
    return signal_row(Signal.model_validate(kept | {"type": BLANK, "at": now, "cause": "", "why": ""}))
