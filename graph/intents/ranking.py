"""Which open intent to act on first."""

from datetime import datetime, timedelta

from nucleate.graph.intents.schedule import Schedule
from nucleate.graph.intents.wording import why_now
from nucleate.graph.nodes.intent import StoredIntent
from nucleate.graph.space import Space
from nucleate.schemas import Intent, RankedIntent

PRESSING = timedelta(days=1)
"""What is due within this span is as urgent as what is overdue."""

URGENCY_SHARE = 0.6
PRIORITIES = {"low": 0.1, "normal": 0.4, "high": 0.8}
ASKED = 0.1
A_MENTION = 0.025
COUNTED_MENTIONS = 4


def urgency(due: datetime | None, now: datetime) -> float:
    return PRESSING / max(PRESSING, due - now) if due else 0.0


def importance(intent: Intent) -> float:
    mentions = min(len(intent.evidence) - 1, COUNTED_MENTIONS)
    return PRIORITIES[intent.priority] + ASKED * bool(intent.asked_by) + A_MENTION * mentions


def score(intent: Intent, now: datetime) -> float:
    return URGENCY_SHARE * urgency(intent.due, now) + (1 - URGENCY_SHARE) * importance(intent)


def ranked(space: Space) -> list[RankedIntent]:
    """The intents that are open or in progress, most pressing first."""
    now = space.head.clock
    assert now
    awake = (space.get(StoredIntent, intent_id) for _, intent_id in space.index(Schedule).by_mention.pairs)
    found = [
        RankedIntent(
            intent=Intent.model_validate(each.view(now)),
            score=round(score(each, now), 4),
            urgency=round(urgency(each.due, now), 4),
            importance=round(importance(each), 4),
            why=why_now(each, now),
        )
        for each in awake
        if each
    ]
    return sorted(found, key=lambda each: -each.score)
