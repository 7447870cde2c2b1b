"""What the passing of time does to intents: snoozes end, routines move on, and silence expires them."""

from itertools import islice

from nucleate.graph.intents import tuning
from nucleate.graph.intents.life import move, update
from nucleate.graph.intents.raising import JUST_BEFORE
from nucleate.graph.intents.routines import occurrences_from, pass_occurrences
from nucleate.graph.intents.schedule import Schedule
from nucleate.graph.nodes.intent import StoredIntent
from nucleate.graph.rules import Stage, rule
from nucleate.graph.step import Step
from nucleate.schemas.events import BaseEvent


@rule(Stage.LAPSE, BaseEvent)
def let_time_pass(step: Step) -> None:
    lapses = step.space.index(Schedule).lapses
    while lapses.pairs and (lapsed := lapses.up_to(step.now.timestamp())):
        for intent_id in lapsed:
            intent = step.space.get(StoredIntent, intent_id)
            assert intent
            _lapse(step, intent)


def _lapse(step: Step, intent: StoredIntent) -> None:
    if intent.snoozed_until:
        intent.woke_at, intent.nudged_through = intent.snoozed_until, intent.snoozed_until - JUST_BEFORE
        move(step, intent, "reopen", "Its snooze is over.")
    elif not intent.rule:
        move(step, intent, "expire", f"Nothing has been said of it for {tuning.SILENCE.days} days.")
    elif not pass_occurrences(intent, step.now):
        move(step, intent, "expire", "Its last occurrence has passed.")
    elif _is_abandoned(step, intent):
        move(step, intent, "expire", "It has not been done for a long while.")
    else:
        intent.begun = False
        update(step, intent, "An occurrence has passed with no word of it.")


def _is_abandoned(step: Step, intent: StoredIntent) -> bool:
    """A reminder or a to-do repeats until it is called off."""
    if intent.reminder or intent.todo or step.now - intent.last_at <= tuning.SILENCE:
        return False
    unanswered = list(islice(occurrences_from(intent, intent.last_at), tuning.ROUTINE_LAPSES))
    return bool(unanswered) and unanswered[-1] < step.now
