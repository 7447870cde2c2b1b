"""The owner's limit on how long messages are kept. The fold keeps the dates; a `forget` enforces them."""

from datetime import UTC, datetime

from nucleate.graph.head import Head
from nucleate.graph.nodes.intent import StoredIntent
from nucleate.graph.remains import Forgot
from nucleate.graph.rules import Stage, alarm, rule
from nucleate.graph.space import Space
from nucleate.graph.step import Step
from nucleate.graph.tuning import DAY
from nucleate.schemas import Activity, Chat, Configure, Forget, Rebuild
from nucleate.schemas.events import BaseEvent


@rule(Stage.OBSERVE, Chat, Activity, Configure)
def keep_dates(step: Step) -> None:
    head, event = step.space.head, step.event
    if isinstance(event, Configure):
        head.keep_days = head.keep_days if event.keep_days is None else event.keep_days
    elif step.logged.position > head.swept:
        # As it is stamped, even by a wrong clock, since that is what a `forget` selects by.
        stamp = step.logged.at.timestamp()
        head.oldest = stamp if head.oldest is None else min(head.oldest, stamp)


def is_exempt(intent: StoredIntent | None) -> bool:
    """Whether it is open and has a moment, so that the limit spares the messages that it needs."""
    if not (intent and intent.live):
        return False
    # Nobody asked for a habit, and it would keep every report for as long as it lasts.
    dated = intent.due and not intent.habit
    return bool(dated or intent.reminder or intent.snoozed_until or intent.woke_at)


@rule(Stage.NUDGE, BaseEvent)
def end_exemptions(step: Step) -> None:
    """Once such an intent closes, the messages that were spared for it count against the limit again."""
    head = step.space.head
    if not head.exempt or step.logged.position <= head.swept:
        return
    # A refold may have closed or renamed any of them.
    changed = head.exempt if isinstance(step.event, Forgot | Rebuild) else step.changes.nodes
    for intent_id in [each for each in changed if each in head.exempt]:
        if not is_exempt(step.space.get(StoredIntent, intent_id)):
            spared = head.exempt[intent_id]
            head.oldest = spared if head.oldest is None else min(head.oldest, spared)
            head.exempt = {each: at for each, at in head.exempt.items() if each != intent_id}


def _expiry(head: Head) -> float | None:
    """At midnight UTC, since each `forget` costs a refold."""
    return (
        (head.oldest // DAY + 1 + head.keep_days) * DAY
        if head.keep_days and head.oldest is not None
        else None
    )


@alarm
def next_expiry(space: Space) -> float | None:
    return _expiry(space.head)


def cutoff(head: Head, now: float) -> datetime:
    """What was said before this is past the limit."""
    return datetime.fromtimestamp((now // DAY - head.keep_days) * DAY, UTC)


def expired(head: Head, now: float) -> Forget | None:
    """The command that removes what is past the limit. It is the same whoever sends it."""
    if head.refolding or (expiry := _expiry(head)) is None or expiry > now:
        return None
    until = cutoff(head, now)
    name = f"retention:{until:%Y-%m-%d}:{head.generation}:{head.position}"
    return Forget(space=head.name, id=name, until=until, expired=True)
