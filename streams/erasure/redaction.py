"""Blanking the stored signals and rejects that hold words of forgotten events."""

import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from nucleate.graph.core.ids import UNNAMED_PREFIX, event_node_id
from nucleate.graph.core.log import Nudged
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.intents import tuning
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import EventRow, RejectRow, SignalRow
from nucleate.language.text import verbatim_words
from nucleate.schemas import Intent, Reject, Signal
from nucleate.streams.core.codec import signal_row
from nucleate.streams.core.pages import signals_after
from nucleate.streams.erasure.provenance import Provenance, words_in

BLANK = "signal.forgotten"
WORDLESS = (BLANK, "space.refolded", "space.erased")

QUOTING_CODES = ("invalid", "not_json")
"""The reason of a reject with one of these codes may quote a value from its record."""

OPENING_WORDS = 12
OPENING_CHARACTERS = 400
CUT_OFF_WORDS = 3
"""A record that breaks off must have this many words of a text to count as a copy."""


class Blanked(NamedTuple):
    rows: list[SignalRow]
    nodes: set[str]
    """The ids of the nodes that the blanked signals were about."""

    nudged: Nudged | None


def blanked_signals(store: Store, meta: SpaceMeta, forgotten: Sequence[EventRow], now: datetime) -> Blanked:
    """The signals to rewrite. A nudge that only cites a forgotten event keeps its text for delivery."""
    provenance, ids = Provenance(store, meta, forgotten), {row.event_id for row in forgotten}
    nudged = Nudged(since=meta.clock - tuning.STALE_AFTER) if meta.clock else None
    rows, nodes = [], set()
    for signal in signals_after(store, meta.name, 0):
        # A retraction from a refold has only an id, and so nothing to blank. Others show the whole intent.
        if signal.type in WORDLESS or (signal.node and not signal.node.model_dump(exclude={"id", "type"})):
            continue
        cites_forgotten = provenance.names_forgotten(signal)
        if provenance.is_derived(signal) or (cites_forgotten and not signal.nudge):
            rows.append(_blank_signal(signal, now))
            nodes.update([signal.node.id] if signal.node else [])
        elif signal.nudge and signal.node:
            if cites_forgotten:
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


def _blank_signal(signal: Signal, now: datetime) -> SignalRow:
    """The signal's type changes too, so that no consumer meets a nudge without a text."""
    kept = {"id": signal.id, "space": signal.space, "seq": signal.seq, "historic": signal.historic}
    return signal_row(Signal.model_validate(kept | {"type": BLANK, "at": now, "cause": "", "why": ""}))


def blanked_rejects(store: Store, space: str, texts: Sequence[str]) -> list[RejectRow]:
    """Blank the space's rejects, and those of no known space that name it or copy a forgotten text."""
    unplaced = store.rejects_of(None)
    openings = Openings(texts if unplaced else ())
    strays = [row for row in unplaced if names_space(row, space) or openings.are_in(_reject(row).record)]
    return [blank for row in (*store.rejects_of(space), *strays) if (blank := _blank_reject(row)) != row]


def names_space(row: RejectRow, space: str) -> bool:
    """Whether a record that could not be decoded has the space's name in it."""
    record = _reject(row).record
    return any(json.dumps(space, ensure_ascii=escaped) in record for escaped in (True, False))


def without_forgotten(store: Store, rows: Sequence[RejectRow]) -> Sequence[RejectRow]:
    """Blank the new rejects that are malformed resends of forgotten events."""
    keys, ids = {}, defaultdict(list)
    for row in rows:
        if row.space and (event_id := _reject(row).event_id):
            keys[row.id] = (row.space, event_node_id(event_id))
            ids[row.space].append(event_node_id(event_id))
    gone = {key for key, known in store.known(ids).items() if not known.digest} if ids else set()
    return [_blank_reject(row) if keys.get(row.id) in gone else row for row in rows]


def metas_of(store: Store, rows: Iterable[RejectRow]) -> list[SpaceMeta]:
    names = {row.space for row in rows if row.space}
    return store.metas(names) if names else []


def without_unswept(store: Store, rows: Sequence[RejectRow], swept: Collection[str]) -> list[RejectRow]:
    """Blank the new rejects of spaces that have a retention limit, except in those that will be `swept`."""
    metas = metas_of(store, (row for row in rows if row.space not in swept))
    limited = {meta.name for meta in metas if meta.keep_days}
    return [_blank_reject(row) if row.space in limited else row for row in rows]


def _reject(row: RejectRow) -> Reject:
    return Reject.model_validate_json(row.body)


def _blank_reject(row: RejectRow) -> RejectRow:
    reject = _reject(row)
    reject.record = ""
    if reject.code in QUOTING_CODES:
        reject.reason = "the reason was forgotten with the record"
    if reject.event_id and reject.event_id.startswith(UNNAMED_PREFIX):
        reject.event_id = None
    return row._replace(body=reject.model_dump_json())


class Openings:
    """The first words of some texts, both plain and JSON-escaped."""

    def __init__(self, texts: Iterable[str]) -> None:
        starts = [text[:OPENING_CHARACTERS] for text in texts if words_in(text[:OPENING_CHARACTERS])]
        spellings = (
            each for text in starts for each in (text, json.dumps(text), json.dumps(text, ensure_ascii=False))
        )
        self._known = {" ".join(verbatim_words(each)[:OPENING_WORDS]) for each in spellings}
        self._sorted = sorted(self._known)

    def are_in(self, record: str) -> bool:
        """Whether the record has one of them word for word, or breaks off inside one."""
        words = verbatim_words(record)
        for start in range(len(words)):
            run = words[start : start + OPENING_WORDS]
            if any(" ".join(run[:length]) in self._known for length in range(1, len(run) + 1)):
                return True
            if CUT_OFF_WORDS <= len(run) == len(words) - start and self._starts_one(" ".join(run)):
                return True
        return False

    def _starts_one(self, text: str) -> bool:
        at = bisect_left(self._sorted, text)
        return at < len(self._sorted) and self._sorted[at].startswith(text)
