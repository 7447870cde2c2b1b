"""The checks that depend on what a space already holds, and that an event passes to join its log."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from nucleate.graph.core.clock import came_through_kafka, tick_lead
from nucleate.graph.core.ids import event_node_id
from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.core.pipeline import CHECKS
from nucleate.graph.core.space import Space
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import StoredDigest
from nucleate.schemas import (
    Activity,
    Annotation,
    Chat,
    Forget,
    InvalidEventError,
    Receipt,
    Reject,
    Tick,
    limits,
)
from nucleate.schemas.decoding import RejectCode
from nucleate.streams.core.cache import SpaceCache
from nucleate.streams.core.codec import reject_of
from nucleate.streams.core.timers import timers_run

MOST_EVENTS = 16
MOST_NODES = 3000
"""A wrong guess makes the batch's spaces load again, so only small batches of small spaces are tried."""

LOOKUP_BATCHES = 200
"""Repeats come in runs, so after one, this many batches are looked up in the store."""


def check_event(logged: LoggedEvent, space: Space, known: StoredDigest | None, store: Store) -> Reject | None:
    """Why the event may not join the log, if it is neither new and sound nor an exact repeat.

    A tombstone has no digest, so whatever comes under its id is a repeat.
    """
    if known and known.digest and known.digest != logged.digest:
        return reject_event(
            logged, "conflict", f"the space has an event with id {logged.id!r} and other content"
        )
    meta = space.meta
    if not known and (reason := _wrong_clock(logged, meta, store)):
        return reject_event(logged, "wrong_clock", reason)
    if not known and logged.read_error:
        return reject_event(logged, "failed", logged.read_error)
    check = None if known or meta.refolding else CHECKS.get(type(logged.event))
    reason = check(space, logged) if check else None
    return reject_event(logged, "inapplicable", reason) if reason else None


def _wrong_clock(logged: LoggedEvent, meta: SpaceMeta, store: Store) -> str | None:
    if not isinstance(logged.event, Tick):
        if logged.at - max(logged.received, meta.last_tick or logged.received) <= limits.CLOCK_LEAD:
            return None
        return f"'at' is {logged.at.isoformat()}, over a day in the future; check the producer's clock"
    lead = tick_lead(logged, meta.last_tick)
    if lead > limits.CLOCK_SKEW and (
        lead > limits.TICK_LEAP or came_through_kafka(logged) or timers_run(store)
    ):
        return (
            f"'at' is {logged.at.isoformat()}, in the future; check the producer's clock. "
            "To simulate time, call `advance`, or set the tick's `simulated`"
        )
    return None


def clamp_arrival(logged: LoggedEvent) -> LoggedEvent:
    """A Kafka record's time is set by its producer, so it is an arrival only if it is not in the future."""
    if logged.received - (now := datetime.now(UTC)) > limits.CLOCK_SKEW:
        logged.record_time, logged.received = logged.received, now
    return logged


def evidence_nodes(logged: LoggedEvent) -> list[str]:
    """The events that must be stored before this one may be."""
    return [*map(event_node_id, logged.event.evidence)] if logged.event.type == "annotation" else []


def check_evidence(
    logged: LoggedEvent, meta: SpaceMeta, known: Mapping[tuple[str, str], StoredDigest]
) -> Reject | None:
    """Refuse a new annotation whose evidence is not there, also during a refold; or else anchor it."""
    annotation = logged.event
    if annotation.type != "annotation" or (meta.name, logged.node_id) in known:
        return None
    if annotation.generation not in (None, meta.generation):
        return reject_event(logged, "inapplicable", "the space has been refolded since its evidence was read")
    for event_id, node_id in zip(annotation.evidence, evidence_nodes(logged), strict=True):
        if not ((stored := known.get((meta.name, node_id))) and stored.digest):
            return reject_event(logged, "inapplicable", f"the space has no event {event_id!r}")
    logged.anchors = tuple(annotation.evidence)
    return None


def reject_event(logged: LoggedEvent, code: RejectCode, reason: str) -> Reject:
    """The reject for a decoded event. It does not quote a `forget` or an annotation."""
    record = b"" if isinstance(logged.event, Forget | Annotation) else logged.body.encode()
    stamp = logged.record_time or logged.received
    reject = reject_of(InvalidEventError(code, reason), record, logged.origin, stamp)
    reject.space, reject.event_id = logged.event.space, logged.id
    return reject


class OptimisticDedup:
    """Lets a small batch skip the lookup for repeats, on the guess that all its events are new.

    If one is not, Neo4j's constraint on node ids fails the whole commit, and the batch is processed again.
    """

    def __init__(self, cache: SpaceCache) -> None:
        self._cache = cache
        self._lookups_left = 0

    def fits(self, events: Sequence[LoggedEvent]) -> bool:
        if self._lookups_left or not 0 < len(events) <= MOST_EVENTS or not all(map(_accepted_if_new, events)):
            return False
        spaces = self._cache.get({logged.event.space for logged in events})
        return sum(len(space.nodes) for space in spaces.values()) <= MOST_NODES

    def note(self, receipt: Receipt) -> None:
        repeated = receipt.repeated or any(reject.code == "conflict" for reject in receipt.rejected)
        self._lookups_left = LOOKUP_BATCHES if repeated else max(self._lookups_left - 1, 0)


def _accepted_if_new(logged: LoggedEvent) -> bool:
    """A refusal stores no event, so the constraint would not tell that it should have been a repeat."""
    unchecked = isinstance(logged.event, Chat | Activity) and type(logged.event) not in CHECKS
    return unchecked and logged.at - logged.received <= limits.CLOCK_LEAD
