"""Blanking the stored signals that could hold forgotten words."""

from collections.abc import Sequence
from datetime import datetime

from nucleate.graph.head import Head
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import EventRow, SignalRow
from nucleate.schemas import Signal
from nucleate.streams.codec import signal_row
from nucleate.streams.pages import log_of, signals_after
from nucleate.streams.purging.words import words_in

BLANK = "signal.forgotten"
WORDLESS = (BLANK, "intent.retracted", "space.refolded", "space.erased")
WORDED_FIELDS = ("title", "asked_by", "agent", "result", "why")


def blanked_signals(
    store: Store, head: Head, forgotten: Sequence[EventRow], words: set[str], now: datetime
) -> tuple[list[SignalRow], set[str]]:
    """The blanks, and the ids of the nodes that they were about.

    A signal goes if a forgotten event caused it or had fed its node. A title can also borrow from a
    turn that is not evidence, so a later signal goes if it has a word that its own events do not explain.
    """
    if not forgotten:
        return [], set()
    ids, earlier, shared = {row.event_id for row in forgotten}, set(), {}
    for row in log_of(store, head):
        if row.position < forgotten[0].position:
            earlier.add(row.event_id)
        if common := words_in(row.text) & words:
            shared[row.event_id] = common
    blanks, nodes = [], set()
    for signal in signals_after(store, head.name, 0):
        if signal.type in WORDLESS or signal.cause in earlier:
            continue
        events = {signal.cause, *signal.evidence, getattr(signal.node, "closed_by", None) or signal.cause}
        borrowed = (_words_of(signal) & words).difference(*(shared.get(each, ()) for each in events))
        if borrowed or not events.isdisjoint(ids) or (signal.node and signal.node.id in nodes):
            blanks.append(_blank(signal, now))
            nodes.update([signal.node.id] if signal.node else [])
    return blanks, nodes


def _words_of(signal: Signal) -> set[str]:
    of_node = [getattr(signal.node, name, None) for name in WORDED_FIELDS]
    return words_in([signal.why, signal.nudge and signal.nudge.text, *of_node])


def _blank(signal: Signal, now: datetime) -> SignalRow:
    """Its type changes too, so that no consumer meets a nudge without a text."""
    kept = {"id": signal.id, "space": signal.space, "seq": signal.seq, "historic": signal.historic}
    return signal_row(Signal.model_validate(kept | {"type": BLANK, "at": now, "cause": "", "why": ""}))
