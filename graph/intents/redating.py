"""Moving an intent from the zone that was guessed to the space's own, and a routine when the owner moves."""

from datetime import datetime, timedelta, tzinfo
from functools import partial

from nucleate.graph.calendar.entries import Entries, StoredTime
from nucleate.graph.core.clock import instant, named_zone
from nucleate.graph.core.preferences import Preferences
from nucleate.graph.core.step import Step
from nucleate.graph.intents import tuning
from nucleate.graph.intents.deadlines import (
    Deadline,
    deadline_among,
    follow_entry,
    mark_guessed,
    set_deadline,
)
from nucleate.graph.intents.lifecycle import update_intent
from nucleate.graph.intents.nodes import StoredIntent, TimePhrase
from nucleate.graph.intents.schedule import JUST_AFTER, is_nudged, occurrences_from, save_intent, snooze_end
from nucleate.language import TimeMention

ELAPSED_RULES = ("FREQ=HOURLY", "FREQ=MINUTELY")


def redate(step: Step, intent: StoredIntent, zone: str) -> None:
    """Give the intent the times that it would have had if the zone had been known from the start."""
    if (intent.rule or intent.todo) and intent.zone and not (intent.zone_guessed or intent.passage):
        return  # It has a zone of its own, on whose clock it repeats.
    before, old = _public_times(intent), intent.model_copy()
    intent.zone = zone
    _move_first_nudge(intent)
    _move_snooze(step, intent)
    counterpart = _move_routine(step, intent, old) if intent.rule else _move_deadline(step, intent, old)
    mark_guessed(intent, old.guess_note, guessed=intent.zone_guessed and not step.space.meta.zone_known)
    if old.due and counterpart:
        _move_nudges(step, intent, counterpart - old.due)
    # Quiet hours fall at other times in the new zone, so a delayed nudge is considered again.
    intent.held_until = intent.held_until and min(intent.held_until, step.now)
    if step.space.meta.zone_known:
        intent.passage = intent.snooze_passage = None
    if _public_times(intent) == before or not intent.live:
        save_intent(step, intent)
    else:
        update_intent(step, intent, f"Its time was read again in {zone}.")


def follow_owner(step: Step, intent: StoredIntent, zone: str) -> None:
    """Give each occurrence of a routine the same date and clock time in the zone that the owner moved to."""
    if not (intent.rule and intent.first and intent.due) or intent.zone == zone:
        return
    if intent.own_zone or intent.todo or intent.rule.startswith(ELAPSED_RULES):
        return
    old_due, nudged = intent.due, is_nudged(intent, intent.due)
    moved = partial(_same_clock_time, old=intent.tz, new=named_zone(zone))
    intent.zone, intent.first, intent.due = zone, moved(intent.first), moved(intent.due)
    intent.done_through = intent.done_through and moved(intent.done_through)
    intent.missed_due = intent.missed_due and moved(intent.missed_due)
    intent.nudged_due = intent.due if nudged else None
    intent.held_until = intent.held_until and min(intent.held_until, step.now)
    if intent.due < old_due:
        _move_nudges(step, intent, intent.due - old_due)
    if intent.live:
        update_intent(step, intent, f"It now repeats in {zone}.")
    else:
        save_intent(step, intent)


def _public_times(intent: StoredIntent) -> tuple[object, ...]:
    return intent.due, intent.rule, intent.snoozed_until, intent.zone_guessed, intent.why


def _times(step: Step, phrase: TimePhrase, intent: StoredIntent) -> list[TimeMention]:
    return phrase.times(intent.tz, day_first=step.space.single(Preferences).reads_day_first(intent.zone))


def _read(step: Step, phrase: TimePhrase | None, intent: StoredIntent) -> Deadline | None:
    return deadline_among(_times(step, phrase, intent), phrase) if phrase else None


def _same_clock_time(moment: datetime, old: tzinfo, new: tzinfo) -> datetime:
    return instant(moment.astimezone(old).replace(tzinfo=None), new)


def _move_first_nudge(intent: StoredIntent) -> None:
    """A reminder with no time comes on the morning after it was asked for."""
    if intent.reminder and intent.answered and intent.new_at and intent.new_at > intent.nudged_through:
        intent.new_at = intent.morning(intent.crystallized_at, 1)


def _move_snooze(step: Step, intent: StoredIntent) -> None:
    if intent.snoozed_until and intent.snooze_passage:
        for when in _times(step, intent.snooze_passage, intent)[:1]:
            intent.snoozed_until = snooze_end(when, intent.tz)


def _move_deadline(step: Step, intent: StoredIntent, old: StoredIntent) -> datetime | None:
    if intent.anchor:
        follow_entry(step, intent, intent.anchor)
    elif deadline := _read(step, old.passage, intent):
        # "Today at 9" may have been over in the guessed zone, and so have given no deadline until now.
        intent.new_at = None if intent.reminder and not old.due else intent.new_at
        set_deadline(step, intent, deadline)
    elif old.due:
        node = step.space.get(StoredTime, intent.deadline)
        set_deadline(step, intent, _deadline_from_title(step, intent, old, node.title if node else ""))
    return intent.due


def _deadline_from_title(step: Step, intent: StoredIntent, old: StoredIntent, title: str) -> Deadline:
    """With no stored phrase, read the deadline again from the title of its time node."""
    assert old.due
    # A bare hour is a time only after a word such as "at", which the title leaves out.
    text = f"at {title}" if title.isdigit() else title
    words = TimePhrase.whole(text, old.crystallized_at)._replace(reminder=old.reminder)
    before, after = _read(step, words, old), _read(step, words, intent)
    local = old.due.astimezone(old.tz)
    kept = Deadline(local.date() if old.all_day else old.due, old.by, text=title)
    if not old.zone_guessed:
        return kept._replace(exact=True)
    if old.todo:
        floating = not (old.all_day or _has_offset(step, old.todo))
        return Deadline(local.replace(tzinfo=None), old.by) if floating else kept
    if before and after and before.due == kept.due:
        return kept._replace(due=after.due)
    fixed = old.all_day or (before and after and before.due == after.due)
    return kept if fixed else kept._replace(due=local.replace(tzinfo=None))


def _has_offset(step: Step, todo: str) -> bool:
    node = step.space.index(Entries).by_uid.get(todo, {}).get(None)
    due = node and node.entry and (node.entry.due or node.entry.start)
    return isinstance(due, datetime) and due.tzinfo is not None


def _move_routine(step: Step, intent: StoredIntent, old: StoredIntent) -> datetime:
    """Move the occurrences, and return the new time of the one that was due. An earlier one may be due."""
    assert old.rule
    assert old.first
    assert old.due
    if (read := _read(step, old.passage, intent)) and read.rule:
        intent.rule, intent.first = read.rule, instant(read.due, intent.tz, tuning.END_OF_DAY)
    elif not (old.rule.startswith(ELAPSED_RULES) or (old.todo and _has_offset(step, old.todo))):
        intent.first = _same_clock_time(old.first, old.tz, intent.tz)

    def moved(moment: datetime) -> datetime:
        return moment if intent.first == old.first else _same_clock_time(moment, old.tz, intent.tz)

    intent.done_through = old.done_through and moved(old.done_through)
    intent.missed_due = old.missed_due and moved(old.missed_due)
    counterpart = moved(old.due) if old.zone_guessed else old.due
    if next(occurrences_from(old, old.due), None) != old.due:
        intent.due = counterpart  # The owner moved this one occurrence.
    elif old.due == old.first:
        intent.due = intent.first
    else:
        since = min(counterpart, step.now)
        since = max(since, intent.done_through + JUST_AFTER) if intent.done_through else since
        intent.due = next(occurrences_from(intent, since), counterpart)
    return counterpart


def _move_nudges(step: Step, intent: StoredIntent, shift: timedelta) -> None:
    """A nudge that was not sent is still sent, even if its new moment is past.

    One that was sent at the wrong hour is sent again only if the right hour is still to come.
    """
    before = intent.nudged_through
    latest = step.now if before >= intent.crystallized_at else before
    unsent = [each - JUST_AFTER for each in (intent.new_at, intent.woke_at) if each and each > before]
    intent.nudged_through = min(before + shift, latest, *unsent)
    # These do not follow the deadline, so they must not come round a second time.
    for name in ("new_at", "woke_at", "missed_at"):
        if (moment := getattr(intent, name)) and intent.nudged_through < moment <= before:
            setattr(intent, name, None)
