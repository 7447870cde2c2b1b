"""When an intent is next to be spoken of, and when it next changes by itself."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from nucleate.graph.calendar.recurrence.starts import repeats
from nucleate.graph.core.clock import instant
from nucleate.graph.core.indexes import SortedIds
from nucleate.graph.core.space import Index
from nucleate.graph.core.step import Step
from nucleate.graph.intents import tuning
from nucleate.graph.intents.nodes import StoredIntent
from nucleate.schemas import Tick
from nucleate.schemas.signals import NudgeReason

JUST_AFTER = timedelta(seconds=1)
LONGEST_GRACE = timedelta(days=3)
"""An occurrence is missed, at the latest, this long after it was due."""

EARLY_SHARE = 0.3
"""A report in this last part of the gap before an occurrence is for that one, not the one before."""


def occurrences_from(intent: StoredIntent, moment: datetime) -> Iterator[datetime]:
    assert intent.rule
    assert intent.first
    return repeats(intent.rule, intent.first.astimezone(intent.tz), moment)


def missed_moment(intent: StoredIntent, due: datetime) -> datetime:
    """When an occurrence counts as missed: the next morning, or when the next one comes."""
    days = 2 if intent.habit and "DAILY" not in (intent.rule or "") else 1
    morning = instant(due.astimezone(intent.tz).date() + timedelta(days), intent.tz, tuning.MORNING)
    latest = due + tuning.LATE_AFTER if intent.reminder and not intent.all_day else morning
    return min(latest, next(occurrences_from(intent, due + JUST_AFTER), latest))


def complete_occurrence(intent: StoredIntent, at: datetime) -> bool:
    """Count the occurrence nearest to `at` as done, and say whether another is to come."""
    coming = next(occurrences_from(intent, at), None)
    following = coming and next(occurrences_from(intent, coming + JUST_AFTER), None)
    through = at
    if coming:
        today = intent.all_day and coming.astimezone(intent.tz).date() == at.astimezone(intent.tz).date()
        if (
            today
            or coming == intent.first
            or (following and coming - at <= EARLY_SHARE * (following - coming))
        ):
            through = coming
    intent.done_through, intent.missed, intent.missed_at = (
        max(through, intent.done_through or through),
        0,
        None,
    )
    due = next(occurrences_from(intent, intent.done_through + JUST_AFTER), None)
    intent.due = due or intent.due
    return due is not None


def miss_occurrences(intent: StoredIntent, now: datetime) -> bool:
    """Count what has been missed by now as one lapse, and say whether an occurrence is left."""
    assert intent.due
    intent.missed += 1
    intent.missed_due, intent.missed_at = intent.due, missed_moment(intent, intent.due)
    for due in occurrences_from(intent, max(intent.due + JUST_AFTER, now - LONGEST_GRACE)):
        if (missed_at := missed_moment(intent, due)) > now:
            intent.due = due
            return True
        intent.missed_due, intent.missed_at = due, missed_at
    return False


class PlannedNudge(NamedTuple):
    at: datetime
    reason: NudgeReason
    asked_for: bool = False
    """Quiet hours and the budget do not hold it back."""


class Schedule(Index[StoredIntent]):
    """The live intents, in each of the orders that are asked for."""

    of = StoredIntent

    def __init__(self) -> None:
        self.alarms, self.lapses, self.by_due, self.by_mention = (
            SortedIds(),
            SortedIds(),
            SortedIds(),
            SortedIds(),
        )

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


def save_intent(step: Step, intent: StoredIntent) -> None:
    """Save an intent, with its next moments worked out afresh."""
    held = intent.held_until
    moments = [
        each.at if each.asked_for or not held else max(each.at, held) for each in pending_nudges(intent)
    ]
    intent.alarm, intent.lapse = min(moments, default=None), _timeout_of(intent)
    step.save(intent)


def _timeout_of(intent: StoredIntent) -> datetime | None:
    if not intent.live or intent.status == "snoozed":
        return intent.snoozed_until
    if intent.rule and intent.due:
        return missed_moment(intent, intent.due)
    return max(intent.fresh_at, intent.woke_at or intent.fresh_at) + tuning.EXPIRES_AFTER


def pending_nudges(intent: StoredIntent) -> list[PlannedNudge]:
    """The nudges that are still to come, in order. Of two at one moment, the later matters more."""
    planned = [*_planned(intent)] if intent.live and intent.status != "snoozed" else []
    if intent.owed_at:
        asked_for = intent.reminder or intent.owed_at == intent.woke_at
        planned.insert(0, PlannedNudge(intent.owed_at, "due", asked_for))
    coming = (each for each in planned if each.at > intent.nudged_through)
    return sorted(coming, key=lambda each: (each.at, each.asked_for, each.reason == "missed"))


def may_be_late(step: Step, intent: StoredIntent) -> bool:
    """Whether a nudge is still sent over a day after its moment. For history it is only in a replay."""
    replaying = isinstance(step.event, Tick) and step.event.simulated and step.logged.historic
    expected = intent.reminder or intent.woke_at or (intent.due and not intent.habit)
    return bool(expected) and (replaying or not intent.imported_at)


def _planned(intent: StoredIntent) -> Iterator[PlannedNudge]:
    if intent.new_at:
        yield PlannedNudge(intent.new_at, "new")
    if intent.woke_at:
        yield PlannedNudge(intent.woke_at, "due", asked_for=True)
    # Someone who never reports doing what they are reminded of has not missed it.
    if intent.missed_at and (intent.done_through or not intent.reminder):
        yield PlannedNudge(intent.missed_at, "missed")
    if intent.due and not intent.habit:
        yield from _around_due(intent, intent.due)


def _around_due(intent: StoredIntent, due: datetime) -> Iterator[PlannedNudge]:
    def morning(days: int) -> datetime:
        return instant(due.astimezone(intent.tz).date() + timedelta(days), intent.tz, tuning.MORNING)

    noticed = intent.last_at + tuning.LEAST_NOTICE
    if not intent.all_day:
        yield PlannedNudge(due, "due", asked_for=intent.reminder or not intent.asked_by)
    elif intent.reminder and morning(0) > intent.last_at:
        yield PlannedNudge(morning(0), "due", asked_for=True)
    elif intent.nudged_through < morning(0) or intent.nudged_through <= intent.last_at:
        yield PlannedNudge(min(due, max(morning(0), noticed)), "due", intent.reminder)
    if not intent.reminder and not intent.rule:
        soon = morning(-1) if intent.all_day else due - tuning.SOON
        if soon >= noticed and (intent.all_day or intent.by):
            yield PlannedNudge(soon, "due_soon")
        yield PlannedNudge(morning(1), "overdue")
