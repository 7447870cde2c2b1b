"""Moving a routine from one occurrence to the next."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from nucleate.graph.intents import tuning
from nucleate.graph.nodes.intent import StoredIntent
from nucleate.graph.recurrence import repeats
from nucleate.graph.zones import instant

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


def pass_occurrences(intent: StoredIntent, now: datetime) -> bool:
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
