"""Rejects quote their records, so they can hold forgotten words too."""

import json
from collections import defaultdict
from collections.abc import Sequence

from nucleate.graph.core.ids import UNNAMED_PREFIX, event_node_id
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import RejectRow
from nucleate.schemas import Reject
from nucleate.streams.erasure.words import Openings

QUOTING_CODES = ("invalid", "not_json")
"""Their reasons may quote a value."""


def blanked_rejects(store: Store, space: str, texts: Sequence[str]) -> list[RejectRow]:
    """All of the space's, and those of no known space that name it or are a copy of a forgotten text."""
    unplaced = store.rejects_of(None)
    openings = Openings(texts if unplaced else ())
    strays = [row for row in unplaced if names(row, space) or openings.are_in(_reject(row).record)]
    return [blank for row in (*store.rejects_of(space), *strays) if (blank := _blank(row)) != row]


def names(row: RejectRow, space: str) -> bool:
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
    return [_blank(row) if keys.get(row.id) in gone else row for row in rows]


def _reject(row: RejectRow) -> Reject:
    return Reject.model_validate_json(row.body)


def _blank(row: RejectRow) -> RejectRow:
    reject = _reject(row)
    reject.record = ""
    if reject.code in QUOTING_CODES:
        reject.reason = "the reason was forgotten with the record"
    if reject.event_id and reject.event_id.startswith(UNNAMED_PREFIX):
        reject.event_id = None
    return row._replace(body=reject.model_dump_json())
