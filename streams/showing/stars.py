"""Events, looked up by the producer's ids."""

from collections.abc import Iterable
from datetime import datetime

from nucleate.graph.ids import event_node_id
from nucleate.graph.space import Space
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import EventRow
from nucleate.schemas.sky import Star
from nucleate.streams.codec import event_from

OPENING_CHARACTERS = 600


def rows_named(store: Store, space: str, event_ids: Iterable[str]) -> dict[str, EventRow]:
    """Those that are stored and not forgotten."""
    rows = store.events_named(space, set(map(event_node_id, event_ids)))
    return {row.event_id: row for row in rows if not row.forgotten}


def star_of(space: Space, row: EventRow, *, words: bool = True) -> Star:
    at = datetime.fromisoformat(row.at)
    if not words:
        return Star(id=row.event_id, at=at)
    event = space.masked(event_from(row)).event
    sent, cut = vars(event), "…" * (len(event.wording) > OPENING_CHARACTERS)
    speaker = sent.get("speaker") or sent.get("source") or (sent["type"] if sent["type"] != "chat" else None)
    return Star(id=row.event_id, at=at, speaker=speaker, text=event.wording[:OPENING_CHARACTERS] + cut)
