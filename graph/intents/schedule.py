"""When an intent's nudges and timeouts fall due, and the occurrences of a routine."""

from collections.abc import Iterator
from datetime import datetime, timedelta, tzinfo
from typing import NamedTuple

from nucleate.graph.calendar.recurrence.starts import repeats
from nucleate.graph.core.clock import instant
from nucleate.graph.core.indexes import sorted_index
from nucleate.graph.core.step import Step
from nucleate.graph.intents import tuning
from nucleate.graph.intents.nodes import StoredIntent
from nucleate.language import TimeMention
from nucleate.schemas import Tick
from nucleate.schemas.moments import as_stored
from nucleate.schemas.signals import NudgeReason

JUST_AFTER = timedelta(seconds=1)
LONGEST_GRACE = timedelta(days=3)
"""An occurrence is missed, at the latest, this long after it was due."""

EARLY_SHARE = 0.3
"""A report within this share of the interval before an occurrence completes that occurrence early."""

INTENTS_BY_ALARM = sorted_index(StoredIntent, lambda intent: intent.alarm)
INTENTS_BY_TIMEOUT = sorted_index(StoredIntent, lambda intent: intent.lapse)
AWAKE_BY_DUE = sorted_index(StoredIntent, lambda intent: intent.due if intent.awake else None)
AWAKE_BY_MENTION = sorted_index(StoredIntent, lambda intent: intent.last_at if intent.awake else None)


class PlannedNudge(NamedTuple):
    at: datetime
    reason: NudgeReason
    asked_for: bool = False
    """The owner asked for it, so neither quiet hours nor the daily budget delay it."""


def save_intent(step: Step, intent: StoredIntent) -> None:
    """Save an intent, after working out the times of its next nudge and its next timeout."""
    intent.alarm = min((send_time(intent, each) for each in pending_nudges(intent)), default=None)
    intent.lapse = _timeout_of(intent)
    step.save(intent)


def _timeout_of(intent: StoredIntent) -> datetime | None:
    """When the intent next changes by itself: its snooze ends, an occurrence is missed, or it expires."""
    if not intent.awake:
        return intent.snoozed_until
    if intent.rule and intent.due:
        return missed_moment(intent, intent.due)
    return max(intent.fresh_at, intent.woke_at or intent.fresh_at) + tuning.EXPIRES_AFTER


def snooze_end(when: TimeMention, zone: tzinfo) -> datetime:
    """A snooze until a day, with no time of day, ends in the morning."""
    timed = when.grain in ("time", "part")
    return as_stored(when.start) if timed else instant(when.start.date(), zone, tuning.MORNING)


def pending_nudges(intent: StoredIntent) -> list[PlannedNudge]:
    """The nudges that are still to be sent, by time. Of two at one time, the more important is last."""
    planned = [*_planned(intent)] if intent.awake else []
    if intent.owed_at:
        asked_for = intent.reminder or intent.owed_at == intent.woke_at
        planned.insert(0, PlannedNudge(intent.owed_at, "due", asked_for))
    coming = (each for each in planned if each.at > intent.nudged_through)
    return sorted(coming, key=lambda each: (each.at, each.asked_for, each.reason == "missed"))


def send_time(intent: StoredIntent, planned: PlannedNudge) -> datetime:
    return planned.at if planned.asked_for else max(planned.at, intent.held_until or planned.at)


def may_be_late(step: Step, intent: StoredIntent) -> bool:
    """Whether a nudge is still sent when it is over a day late. One from history is, only in a replay."""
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
    if intent.due and not intent.habit and intent.due != intent.nudged_due:
        yield from _around_due(intent, intent.due)


def is_nudged(intent: StoredIntent, due: datetime) -> bool:
    """Whether the nudges for this occurrence have been sent."""
    unsent = (each.at > intent.nudged_through for each in _around_due(intent, due))
    return due == intent.nudged_due or not any(unsent)


def _around_due(intent: StoredIntent, due: datetime) -> Iterator[PlannedNudge]:
    morning, noticed = intent.morning(due), intent.last_at + tuning.LEAST_NOTICE
    if not intent.all_day:
        yield PlannedNudge(due, "due", asked_for=intent.reminder or not intent.asked_by)
    elif intent.reminder and morning > intent.last_at:
        yield PlannedNudge(morning, "due", asked_for=True)
    elif intent.nudged_through < morning or intent.nudged_through <= intent.last_at:
        yield PlannedNudge(min(due, max(morning, noticed)), "due", intent.reminder)
    if not intent.reminder and not intent.rule:
        soon = intent.morning(due, -1) if intent.all_day else due - tuning.SOON
        if soon >= noticed and (intent.all_day or intent.by):
            yield PlannedNudge(soon, "due_soon")
        yield PlannedNudge(intent.morning(due, 1), "overdue")


def occurrences_from(intent: StoredIntent, moment: datetime) -> Iterator[datetime]:
    assert intent.rule
    assert intent.first
    return repeats(intent.rule, intent.first.astimezone(intent.tz), moment)


def missed_moment(intent: StoredIntent, due: datetime) -> datetime:
    """When an occurrence counts as missed: the next morning, or when the next one comes."""
    days = 2 if intent.habit and "DAILY" not in (intent.rule or "") else 1
    morning = intent.morning(due, days)
    latest = due + tuning.LATE_AFTER if intent.reminder and not intent.all_day else morning
    return min(latest, next(occurrences_from(intent, due + JUST_AFTER), latest))


def complete_occurrence(intent: StoredIntent, at: datetime) -> bool:
    """Count the occurrence nearest to `at` as done, and return whether another is to come."""
    coming = next(occurrences_from(intent, at), None)
    following = coming and next(occurrences_from(intent, coming + JUST_AFTER), None)
    through = at
    if coming:
        today = intent.all_day and coming.astimezone(intent.tz).date() == at.astimezone(intent.tz).date()
        if (
            today
            or coming in (intent.first, intent.nudged_due)
            or (following and coming - at <= EARLY_SHARE * (following - coming))
        ):
            through = coming
    intent.done_through = max(through, intent.done_through or through)
    intent.missed, intent.missed_at = 0, None
    due = next(occurrences_from(intent, intent.done_through + JUST_AFTER), None)
    intent.due = due or intent.due
    return due is not None


def miss_occurrences(intent: StoredIntent, now: datetime) -> bool:
    """Count all occurrences that have passed as one miss, and return whether another is to come."""
    assert intent.due
    intent.missed += 1
    intent.missed_due, intent.missed_at = intent.due, missed_moment(intent, intent.due)
    for due in occurrences_from(intent, max(intent.due + JUST_AFTER, now - LONGEST_GRACE)):
        if (missed_at := missed_moment(intent, due)) > now:
            intent.due = due
            return True
        intent.missed_due, intent.missed_at = due, missed_at
    return False
