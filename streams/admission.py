"""The refusals that depend on what a space already holds."""

from collections.abc import Mapping

from nucleate.graph.checks import CHECKS
from nucleate.graph.head import Head
from nucleate.graph.ids import event_node_id
from nucleate.graph.log import LoggedEvent
from nucleate.graph.space import Space
from nucleate.graph.store.rows import Known
from nucleate.schemas import Annotation, Forget, InvalidEventError, Reject, Tick, limits
from nucleate.schemas.decoding import RejectCode
from nucleate.streams.codec import reject_of


def refusal(logged: LoggedEvent, space: Space, known: Known | None) -> Reject | None:
    """Why the event may not join the log, if it is neither new and sound nor an exact repeat.

    A tombstone has no digest, so whatever comes under its id is a repeat.
    """
    if known and known.digest and known.digest != logged.digest:
        return rejected(logged, "conflict", f"the space has an event with id {logged.id!r} and other content")
    head = space.head
    latest = max(logged.received, head.last_tick or logged.received)
    if not known and logged.at - latest > limits.CLOCK_LEAD and not isinstance(logged.event, Tick):
        reason = f"'at' is {logged.at.isoformat()}, over a day in the future; check the producer's clock"
        return rejected(logged, "wrong_clock", reason)
    check = None if known or head.refolding else CHECKS.get(type(logged.event))
    objection = check(space, logged) if check else None
    return rejected(logged, "inapplicable", objection) if objection else None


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
    reject = reject_of(InvalidEventError(code, reason), record, logged.origin, logged.received)
    reject.space, reject.event_id = logged.event.space, logged.id
    return reject
