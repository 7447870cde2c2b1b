"""The limit on how long messages are kept. The fold tracks when it is reached; a `forget` enforces it."""

from datetime import UTC, datetime

from nucleate.graph.core.clock import DAY
from nucleate.graph.core.log import Forgot
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.core.space import Space
from nucleate.graph.core.step import Step
from nucleate.graph.intents.nodes import StoredIntent
from nucleate.schemas import Configure, Forget, Rebuild


def track_oldest(step: Step) -> None:
    meta, event = step.space.meta, step.event
    if isinstance(event, Configure):
        meta.keep_days = meta.keep_days if event.keep_days is None else event.keep_days
    elif step.logged.position > meta.swept:
        # The event's own stamp is used even if its clock was wrong, because a `forget` selects by that.
        stamp = step.logged.at.timestamp()
        meta.oldest = stamp if meta.oldest is None else min(meta.oldest, stamp)


def schedule_sweep(meta: SpaceMeta, stamp: float) -> None:
    """Have a sweep run once a reject from this time is past the limit. The fold never sees rejects."""
    meta.oldest = stamp if meta.oldest is None else min(meta.oldest, stamp)
    if (expiry := _expiry(meta)) is not None:
        moment = datetime.fromtimestamp(expiry, UTC)
        meta.wake_at = min(moment, meta.wake_at or moment)


def is_exempt(intent: StoredIntent | None) -> bool:
    """Whether the intent is live and scheduled, so that the limit spares the messages that it needs."""
    if not (intent and intent.live):
        return False
    # Nobody asked for a habit, and it would keep every report for as long as it lasts.
    dated = intent.due and not intent.habit
    return bool(dated or intent.reminder or intent.snoozed_until or intent.woke_at)


def end_exemptions(step: Step) -> None:
    """When an exempt intent closes, count the messages that were spared for it against the limit again."""
    meta = step.space.meta
    if not meta.exempt or step.logged.position <= meta.swept:
        return
    # A refold may have closed or renamed any of them.
    changed = meta.exempt if isinstance(step.event, Forgot | Rebuild) else step.changes.nodes
    for intent_id in [each for each in changed if each in meta.exempt]:
        if not is_exempt(step.space.get(StoredIntent, intent_id)):
            spared = meta.exempt[intent_id]
            meta.oldest = spared if meta.oldest is None else min(meta.oldest, spared)
            meta.exempt = {each: at for each, at in meta.exempt.items() if each != intent_id}


def _expiry(meta: SpaceMeta) -> float | None:
    """When the oldest message expires. It is always midnight UTC, because each `forget` costs a refold."""
    if not meta.keep_days or meta.oldest is None:
        return None
    return (meta.oldest // DAY + 1 + meta.keep_days) * DAY


def next_retention_sweep(space: Space) -> float | None:
    return _expiry(space.meta)


def cutoff(meta: SpaceMeta, now: float) -> datetime:
    """Messages from before this moment are past the limit."""
    return datetime.fromtimestamp((now // DAY - meta.keep_days) * DAY, UTC)


def expired(meta: SpaceMeta, now: float) -> Forget | None:
    """The `forget` that removes what is past the limit, if one is due. Every sender gives it the same id."""
    if meta.refolding or (expiry := _expiry(meta)) is None or expiry > now:
        return None
    until = cutoff(meta, now)
    name = f"retention:{until:%Y-%m-%d}:{meta.generation}:{meta.position}"
    return Forget(space=meta.name, id=name, until=until, expired=True)
