"""Events, looked up by the producer's ids."""

from collections.abc import Iterable
from datetime import datetime

from pydantic_core import from_json

from nucleate.graph.ids import event_node_id
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import EventRow
from nucleate.schemas.sky import Star

OPENING_CHARACTERS = 600


def rows_named(store: Store, space: str, event_ids: Iterable[str]) -> dict[str, EventRow]:
    """Those that are stored and not forgotten."""
    rows = store.events_named(space, set(map(event_node_id, event_ids)))
    return {row.event_id: row for row in rows if not row.forgotten}


def star_of(row: EventRow, *, words: bool = True) -> Star:
    at = datetime.fromisoformat(row.at)
    if not words:
        return Star(id=row.event_id, at=at)
    sent, cut = from_json(row.body), "…" * (len(row.text) > OPENING_CHARACTERS)
    speaker = sent.get("speaker") or sent.get("source") or (sent["type"] if sent["type"] != "chat" else None)
    return Star(id=row.event_id, at=at, speaker=speaker, text=row.text[:OPENING_CHARACTERS] + cut)
