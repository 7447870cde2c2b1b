"""The refusals that depend on what a space already holds."""

from nucleate.graph.checks import CHECKS
from nucleate.graph.log import LoggedEvent
from nucleate.graph.space import Space
from nucleate.graph.store.rows import Known
from nucleate.schemas import Forget, InvalidEventError, Reject, Tick, limits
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


def rejected(logged: LoggedEvent, code: RejectCode, reason: str) -> Reject:
    record = b"" if isinstance(logged.event, Forget) else logged.body.encode()
    reject = reject_of(InvalidEventError(code, reason), record, logged.origin, logged.received)
    reject.space, reject.event_id = logged.event.space, logged.id
    return reject
