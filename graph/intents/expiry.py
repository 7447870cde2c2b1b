"""What the passing of time does to intents: snoozes end, routines move on, and silence expires them."""

from datetime import datetime
from itertools import islice

from nucleate.graph.core.step import Step
from nucleate.graph.intents import tuning
from nucleate.graph.intents.intent import StoredIntent
from nucleate.graph.intents.lifecycle import JUST_BEFORE, move, update
from nucleate.graph.intents.schedule import (
    JUST_AFTER,
    Schedule,
    may_be_late,
    missed_moment,
    occurrences_from,
    pass_occurrences,
    pending,
)


def let_time_pass(step: Step) -> None:
    lapses = step.space.index(Schedule).lapses
    while lapses.pairs and (lapsed := lapses.up_to(step.present.timestamp())):
        for intent_id in lapsed:
            intent = step.space.get(StoredIntent, intent_id)
            assert intent
            _lapse(step, intent)


def _lapse(step: Step, intent: StoredIntent) -> None:
    if intent.snoozed_until:
        intent.woke_at, intent.nudged_through = intent.snoozed_until, intent.snoozed_until - JUST_BEFORE
        move(step, intent, "reopen", "Its snooze is over.")
        return
    if may_be_late(step, intent):
        intent.owed_at = intent.owed_at or _unsent(step, intent)
    if not intent.rule:
        move(step, intent, "expire", f"Nothing has been said of it for {tuning.SILENCE.days} days.")
    elif not pass_occurrences(intent, step.present):
        move(step, intent, "expire", "Its last occurrence has passed.")
    elif _is_abandoned(step, intent):
        move(step, intent, "expire", "It has not been done for a long while.")
    else:
        intent.begun = False
        update(step, intent, "An occurrence has passed with no word of it.")


def _unsent(step: Step, intent: StoredIntent) -> datetime | None:
    """The moment of a nudge that this lapse would pass over, because nothing was running to send it."""
    if intent.alarm and intent.alarm <= step.present:
        return max((each.at for each in pending(intent) if each.at <= step.present), default=None)
    if intent.rule and intent.due:
        following = next(occurrences_from(intent, max(intent.due, intent.nudged_through) + JUST_AFTER), None)
        if following and missed_moment(intent, following) <= step.present:
            return following
    return None


def _is_abandoned(step: Step, intent: StoredIntent) -> bool:
    """A reminder or a to-do repeats until it is called off."""
    if intent.reminder or intent.todo or step.present - intent.last_at <= tuning.SILENCE:
        return False
    unanswered = list(islice(occurrences_from(intent, intent.last_at), tuning.ROUTINE_LAPSES))
    return bool(unanswered) and unanswered[-1] < step.present
