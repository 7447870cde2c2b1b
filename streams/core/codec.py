"""Between the fold's objects and the store's rows."""

import json
from datetime import datetime

from nucleate.graph.core.ids import hash_of
from nucleate.graph.core.log import STORED_EVENTS, LoggedEvent
from nucleate.graph.core.node import StoredNode
from nucleate.graph.core.pipeline import NODE_TYPES
from nucleate.graph.core.records import Recorded
from nucleate.graph.core.step import Announcement
from nucleate.graph.store.errors import StoreError
from nucleate.graph.store.rows import EventRow, NodeRow, RejectRow, SignalRow
from nucleate.language.secrets import mask, mask_json
from nucleate.schemas import InvalidEventError, Reject, Signal, limits
from nucleate.streams.core.reading_codec import packed, unpacked

SHOWN_TEXT_CHARACTERS = 1000
"""An event's row repeats the start of its text beside the body, for those who query the store by hand."""


def event_row(logged: LoggedEvent) -> EventRow:
    return EventRow(
        logged.position,
        logged.node_id,
        logged.id,
        logged.digest,
        logged.received.isoformat(),
        logged.origin,
        logged.body,
        logged.at.isoformat(),
        logged.unmasked.wording[:SHOWN_TEXT_CHARACTERS],
        json.dumps(logged.anchors) if logged.anchors else None,
        logged.imported,
        json.dumps(logged.home) if logged.home else None,
        packed(logged.reading) if logged.reading else None,
        logged.recorded.packed() if logged.recorded else None,
    )


def event_from(row: EventRow) -> LoggedEvent:
    event, received = STORED_EVENTS.validate_json(row.body), datetime.fromisoformat(row.received)
    anchors = tuple(json.loads(row.anchors)) if row.anchors else ()
    logged = LoggedEvent(
        event, row.body, row.digest, row.event_id, row.id, received, row.origin, row.position, anchors
    )
    logged.imported, logged.home = row.imported, tuple(json.loads(row.home)) if row.home else None
    logged.reading = unpacked(row.reading) if row.reading else None
    logged.recorded = Recorded.unpacked(row.recorded) if row.recorded else None
    return logged


def node_row(node: StoredNode, position: int) -> NodeRow:
    fields = node.model_dump(mode="json")
    return NodeRow(fields.pop("id"), fields.pop("type"), position, fields)


def node_from(row: NodeRow) -> StoredNode:
    if (kind := NODE_TYPES.get(row.type)) is None:
        raise StoreError(
            f"The store holds {row.type!r} nodes, which a later release wrote. Upgrade Nucleate."
        )
    node = kind.model_validate(row.fields | {"id": row.id})
    # Nothing asks which fields were given, and that set is a third of a loaded node's memory.
    node.__pydantic_fields_set__.clear()
    return node


def signal_of(announcement: Announcement, cause: LoggedEvent, seq: int) -> Signal:
    node, space = announcement.node, cause.event.space
    return Signal.model_validate(
        {
            "id": announcement.id,
            "type": announcement.type,
            "space": space,
            "seq": seq,
            "at": cause.at,
            "cause": cause.id,
            "historic": cause.historic,
            "node": node,
            "why": announcement.why,
            "evidence": getattr(node, "evidence", []),
            "meta": cause.event.meta,
        }
        | announcement.details
    )


def signal_row(signal: Signal) -> SignalRow:
    return SignalRow(signal.space, signal.seq, signal.type, signal.model_dump_json())


def reject_id(origin: str, received: datetime) -> str:
    return hash_of("reject", origin, received.timestamp())


def reject_of(error: InvalidEventError, record: bytes, origin: str, received: datetime) -> Reject:
    # More is read than is kept, since a secret that the cut falls in could not be recognized.
    excerpt = mask_json(record[: 2 * limits.REJECT_EXCERPT_BYTES].decode(errors="surrogateescape"))
    kept = excerpt.encode(errors="surrogateescape")[: limits.REJECT_EXCERPT_BYTES]
    return Reject(
        id=reject_id(origin, received),
        origin=origin,
        code=error.code,
        reason=mask(str(error)),
        record=kept.decode(errors="backslashreplace"),
        space=error.space,
        event_id=error.event_id,
    )


def reject_row(reject: Reject, partition: str | None) -> RejectRow:
    return RejectRow(reject.id, reject.space, reject.model_dump_json(), partition)
