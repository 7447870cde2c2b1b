"""The owner's limit on how long messages are kept. The fold keeps the dates; a timer sends the `forget`."""

from datetime import UTC, datetime

from nucleate.graph.head import Head
from nucleate.graph.rules import Stage, alarm, rule
from nucleate.graph.space import Space
from nucleate.graph.step import Step
from nucleate.graph.tuning import DAY
from nucleate.schemas import Activity, Chat, Configure, Forget


@rule(Stage.OBSERVE, Chat, Activity, Configure)
def keep_dates(step: Step) -> None:
    head, event = step.space.head, step.event
    if isinstance(event, Configure):
        head.keep_days = head.keep_days if event.keep_days is None else event.keep_days
    elif head.oldest is None or step.seconds < head.oldest:
        head.oldest = step.seconds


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


def expired(head: Head, now: float) -> Forget | None:
    """The command that removes what is past the limit. It is the same whoever sends it."""
    if head.refolding or (expiry := _expiry(head)) is None or expiry > now:
        return None
    until = datetime.fromtimestamp((now // DAY - head.keep_days) * DAY, UTC)
    name = f"retention:{until:%Y-%m-%d}:{head.generation}"
    return Forget(space=head.name, id=name, until=until, types=["chat", "activity"])
