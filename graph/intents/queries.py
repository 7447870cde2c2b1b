"""Intents as consumers see them: ranked with a reason, and kept up to date across a refold."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple, Self

from nucleate.graph.core.ids import event_node_id, hash_of
from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.space import Space
from nucleate.graph.core.step import Announcement
from nucleate.graph.intents.lifecycle import SIGNALS
from nucleate.graph.intents.nodes import StoredIntent
from nucleate.graph.intents.schedule import AWAKE_BY_MENTION
from nucleate.schemas import Intent, Node, RankedIntent

NEAR_DAYS = {-1: "yesterday", 0: "today", 1: "tomorrow"}
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")

URGENT_WITHIN = timedelta(days=1)
"""What is due within this span is as urgent as what is overdue."""

URGENCY_SHARE = 0.6
PRIORITY_WEIGHTS = {"low": 0.1, "normal": 0.4, "high": 0.8}
REQUEST_WEIGHT = 0.1
MENTION_WEIGHT = 0.025
COUNTED_MENTIONS = 4


def ranked(space: Space) -> list[RankedIntent]:
    """The intents that are open or in progress, most pressing first."""
    now = space.meta.clock
    assert now
    found = [
        RankedIntent(
            intent=Intent.model_validate(each.view(now)),
            score=round(score(each, now), 4),
            urgency=round(urgency(each.due, now), 4),
            importance=round(importance(each), 4),
            why=why_now(each, now),
        )
        for each in space.index(AWAKE_BY_MENTION).nodes()
    ]
    return sorted(found, key=lambda each: -each.score)


def score(intent: Intent, now: datetime) -> float:
    return URGENCY_SHARE * urgency(intent.due, now) + (1 - URGENCY_SHARE) * importance(intent)


def urgency(due: datetime | None, now: datetime) -> float:
    return URGENT_WITHIN / max(URGENT_WITHIN, due - now) if due else 0.0


def importance(intent: Intent) -> float:
    mentions = min(len(intent.evidence) - 1, COUNTED_MENTIONS)
    return (
        PRIORITY_WEIGHTS[intent.priority] + REQUEST_WEIGHT * bool(intent.asked_by) + MENTION_WEIGHT * mentions
    )


def why_now(intent: StoredIntent, now: datetime) -> str:
    if not intent.due:
        return intent.why
    tense = "was" if intent.due < now else "is"
    return f"It {tense} due {day_and_time(intent, intent.due, now)}.{intent.guess_note}"


def day_and_time(intent: StoredIntent, moment: datetime, now: datetime) -> str:
    local = moment.astimezone(intent.tz)
    days = (local.date() - now.astimezone(intent.tz).date()).days
    day = NEAR_DAYS.get(days) or on_day(local)
    return day if intent.all_day else f"{day} at {local:%H:%M}"


def on_day(local: datetime) -> str:
    return f"on {WEEKDAYS[local.weekday()]} {local:%Y-%m-%d}"


class PublishedState(NamedTuple):
    """An intent as it was last published in a signal, without its words."""

    id: str
    status: str
    fingerprint: str
    """A hash of its public fields. Empty if a signal about it may never have reached consumers."""

    dismissal: list[str]
    """If it is dismissed, the node ids of the event that did that and then of its evidence."""

    @classmethod
    def parse(cls, entry: str) -> Self:
        return cls(*json.loads(entry))


def published_state(space: Space) -> list[str]:
    """The last published state of each intent. A refold sends no signals, so it does not change this."""
    if space.meta.published_state is not None:
        return space.meta.published_state
    return sorted(json.dumps(_state_of(intent)) for intent in space.every(StoredIntent))


def refold_signals(space: Space, cause: LoggedEvent, own: Sequence[Announcement]) -> Iterator[Announcement]:
    """The signals that take consumers from the published state to the refolded space.

    `own` are the cause's own signals. The intents that they cover are left out.
    """

    def announcement(kind: str, node: Node, why: str, **details: object) -> Announcement:
        signal_id = hash_of(space.meta.name, cause.position, cause.id, kind, node.id)
        return Announcement(signal_id, kind, node, why, details)

    published = {each.id: each for each in map(PublishedState.parse, space.meta.published_state or ())}
    intents = {intent.id: intent for intent in space.every(StoredIntent)}
    for gone in sorted(published.keys() - intents.keys()):
        yield announcement("intent.retracted", Node(id=gone, type="intent"), "What it rested on is gone.")
    covered = {each.node.id for each in own if each.node and each.type != "intent.nudge"}
    for intent_id in sorted(intents.keys() - covered):
        intent, before = intents[intent_id], published.get(intent_id)
        if (before and before.fingerprint == _fingerprint(intent)) or not (view := intent.view(cause.at)):
            continue
        if not before and intent.live:
            numbers = {"density": intent.density, "threshold": intent.threshold}
            yield announcement("intent.crystallized", view, intent.why, **numbers)
        elif published:
            ended = None if before and before.status == intent.status else SIGNALS.get(intent.status)
            yield announcement(ended or "intent.updated", view, "The space was folded again.")


def _state_of(intent: StoredIntent) -> PublishedState:
    dismissal = [intent.closed_by or "", *intent.evidence] if intent.status == "dismissed" else []
    return PublishedState(intent.id, intent.status, _fingerprint(intent), list(map(event_node_id, dismissal)))


def _fingerprint(intent: StoredIntent) -> str:
    return hash_of(intent.model_dump_json(include=set(Intent.model_fields)))
