"""When an intent is next to be spoken of, and when it next changes by itself."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from nucleate.graph.intents import tuning
from nucleate.graph.intents.routines import missed_moment
from nucleate.graph.nodes.intent import StoredIntent
from nucleate.graph.ordered import Ordered
from nucleate.graph.space import Index
from nucleate.graph.step import Step
from nucleate.graph.zones import instant
from nucleate.schemas import Tick
from nucleate.schemas.signals import NudgeReason


class Planned(NamedTuple):
    at: datetime
    reason: NudgeReason
    asked_for: bool = False
    """Quiet hours and the budget do not hold it back."""


class Schedule(Index[StoredIntent]):
    """The live intents, in each of the orders that are asked for."""

    of = StoredIntent

    def __init__(self) -> None:
        self.alarms, self.lapses, self.by_due, self.by_mention = Ordered(), Ordered(), Ordered(), Ordered()

    def put(self, node: StoredIntent) -> None:
        awake = node.live and node.status != "snoozed"
        for order, moment in (
            (self.alarms, node.alarm),
            (self.lapses, node.lapse),
            (self.by_due, node.due if awake else None),
            (self.by_mention, node.last_at if awake else None),
        ):
            order.place(node.id, moment.timestamp() if moment else None)

    def drop(self, node: StoredIntent) -> None:
        for order in (self.alarms, self.lapses, self.by_due, self.by_mention):
            order.place(node.id, None)


def keep(step: Step, intent: StoredIntent) -> None:
    """Save an intent, with its next moments worked out afresh."""
    held = intent.held_until
    moments = [each.at if each.asked_for or not held else max(each.at, held) for each in pending(intent)]
    intent.alarm, intent.lapse = min(moments, default=None), _lapse(intent)
    step.save(intent)


def _lapse(intent: StoredIntent) -> datetime | None:
    if not intent.live or intent.status == "snoozed":
        return intent.snoozed_until
    if intent.rule and intent.due:
        return missed_moment(intent, intent.due)
    return max(intent.fresh_at, intent.woke_at or intent.fresh_at) + tuning.SILENCE


def pending(intent: StoredIntent) -> list[Planned]:
    """The nudges that are still to come, in order. Of two at one moment, the later matters more."""
    planned = [*_planned(intent)] if intent.live and intent.status != "snoozed" else []
    if intent.owed_at:
        asked_for = intent.reminder or intent.owed_at == intent.woke_at
        planned.insert(0, Planned(intent.owed_at, "due", asked_for))
    coming = (each for each in planned if each.at > intent.nudged_through)
    return sorted(coming, key=lambda each: (each.at, each.asked_for, each.reason == "missed"))


def may_be_late(step: Step, intent: StoredIntent) -> bool:
    """Whether a nudge is still sent over a day after its moment. For history it is only in a replay."""
    replaying = isinstance(step.event, Tick) and step.event.simulated and step.logged.historic
    expected = intent.reminder or intent.woke_at or (intent.due and not intent.habit)
    return bool(expected) and (replaying or not intent.imported_at)


def _planned(intent: StoredIntent) -> Iterator[Planned]:
    if intent.new_at:
        yield Planned(intent.new_at, "new")
    if intent.woke_at:
        yield Planned(intent.woke_at, "due", asked_for=True)
    # Someone who never reports doing what they are reminded of has not missed it.
    if intent.missed_at and (intent.done_through or not intent.reminder):
        yield Planned(intent.missed_at, "missed")
    if intent.due and not intent.habit:
        yield from _around_due(intent, intent.due)


def _around_due(intent: StoredIntent, due: datetime) -> Iterator[Planned]:
    def morning(days: int) -> datetime:
        return instant(due.astimezone(intent.tz).date() + timedelta(days), intent.tz, tuning.MORNING)

    noticed = intent.last_at + tuning.LEAST_NOTICE
    if not intent.all_day:
        yield Planned(due, "due", asked_for=intent.reminder or not intent.asked_by)
    elif intent.reminder and morning(0) > intent.last_at:
        yield Planned(morning(0), "due", asked_for=True)
    elif intent.nudged_through < morning(0) or intent.nudged_through <= intent.last_at:
        yield Planned(min(due, max(morning(0), noticed)), "due", intent.reminder)
    if not intent.reminder and not intent.rule:
        soon = morning(-1) if intent.all_day else due - tuning.SOON
        if soon >= noticed and (intent.all_day or intent.by):
            yield Planned(soon, "due_soon")
        yield Planned(morning(1), "overdue")
