"""The refusals that depend on what a space already holds."""

from collections.abc import Mapping
from datetime import UTC, datetime

from nucleate.graph.checks import CHECKS
from nucleate.graph.clock import came_through_kafka, tick_lead
from nucleate.graph.head import Head
from nucleate.graph.ids import event_node_id
from nucleate.graph.log import LoggedEvent
from nucleate.graph.space import Space
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import Known
from nucleate.schemas import Annotation, Forget, InvalidEventError, Reject, Tick, limits
from nucleate.schemas.decoding import RejectCode
from nucleate.streams.codec import reject_of
from nucleate.streams.timers import timers_run


def refusal(logged: LoggedEvent, space: Space, known: Known | None, store: Store) -> Reject | None:
    """Why the event may not join the log, if it is neither new and sound nor an exact repeat.

    A tombstone has no digest, so whatever comes under its id is a repeat.
    """
    if known and known.digest and known.digest != logged.digest:
        return rejected(logged, "conflict", f"the space has an event with id {logged.id!r} and other content")
    head = space.head
    if not known and (reason := _wrong_clock(logged, head, store)):
        return rejected(logged, "wrong_clock", reason)
    check = None if known or head.refolding else CHECKS.get(type(logged.event))
    objection = check(space, logged) if check else None
    return rejected(logged, "inapplicable", objection) if objection else None


def _wrong_clock(logged: LoggedEvent, head: Head, store: Store) -> str | None:
    if not isinstance(logged.event, Tick):
        if logged.at - max(logged.received, head.last_tick or logged.received) <= limits.CLOCK_LEAD:
            return None
        return f"'at' is {logged.at.isoformat()}, over a day in the future; check the producer's clock"
    lead = tick_lead(logged, head.last_tick)
    if lead > limits.CLOCK_SKEW and (
        lead > limits.TICK_LEAP or came_through_kafka(logged) or timers_run(store)
    ):
        return (
            f"'at' is {logged.at.isoformat()}, in the future; check the producer's clock. "
            "To simulate time, call `advance`, or set the tick's `simulated`"
        )
    return None


def not_after_now(logged: LoggedEvent) -> LoggedEvent:
    """A Kafka record's time is set by its producer, so it is an arrival only if it is not in the future."""
    if logged.received - (now := datetime.now(UTC)) > limits.CLOCK_SKEW:
        logged.record_time, logged.received = logged.received, now
    return logged


def evidence_nodes(logged: LoggedEvent) -> list[str]:
    """The events that must be stored before this one may be."""
    return [*map(event_node_id, logged.event.evidence)] if logged.event.type == "annotation" else []


def groundless(logged: LoggedEvent, head: Head, known: Mapping[tuple[str, str], Known]) -> Reject | None:
    """Refuse a new annotation whose evidence is not there, also during a refold; or else anchor it."""
    annotation = logged.event
    if annotation.type != "annotation" or (head.name, logged.node_id) in known:
        return None
    if annotation.generation not in (None, head.generation):
        return rejected(logged, "inapplicable", "the space has been refolded since its evidence was read")
    for event_id, node_id in zip(annotation.evidence, evidence_nodes(logged), strict=True):
        if not ((stored := known.get((head.name, node_id))) and stored.digest):
            return rejected(logged, "inapplicable", f"the space has no event {event_id!r}")
    logged.anchors = tuple(annotation.evidence)
    return None


def rejected(logged: LoggedEvent, code: RejectCode, reason: str) -> Reject:
    record = b"" if isinstance(logged.event, Forget | Annotation) else logged.body.encode()
    stamp = logged.record_time or logged.received
    reject = reject_of(InvalidEventError(code, reason), record, logged.origin, stamp)
    reject.space, reject.event_id = logged.event.space, logged.id
    return reject
