"""What the passing of time does to intents: snoozes end, occurrences are missed, and intents expire.

Intents from imported history nudge during a replay. When the present is reached, their missed nudges are
skipped and their stale routines expire.
"""

from datetime import datetime
from itertools import islice

from nucleate.graph.core.indexes import sorted_index
from nucleate.graph.core.space import Space
from nucleate.graph.core.step import Step
from nucleate.graph.intents import tuning
from nucleate.graph.intents.lifecycle import JUST_BEFORE, transition, update_intent
from nucleate.graph.intents.nodes import StoredIntent
from nucleate.graph.intents.schedule import (
    INTENTS_BY_TIMEOUT,
    JUST_AFTER,
    may_be_late,
    miss_occurrences,
    missed_moment,
    occurrences_from,
    pending_nudges,
    save_intent,
)
from nucleate.graph.intents.utterance import utterance_of
from nucleate.schemas import Activity, Chat, Tick

FROM_HISTORY = sorted_index(StoredIntent, lambda intent: intent.imported_at if intent.live else None)
"""The live intents that history raised, until `end_history` has handled them."""


def expire_intents(step: Step) -> None:
    while due := step.space.index(INTENTS_BY_TIMEOUT).up_to(step.present.timestamp()):
        for intent in due:
            _time_out(step, intent)


def next_timeout(space: Space) -> float | None:
    return space.index(INTENTS_BY_TIMEOUT).least_key()


def _time_out(step: Step, intent: StoredIntent) -> None:
    if intent.snoozed_until:
        intent.woke_at, intent.nudged_through = intent.snoozed_until, intent.snoozed_until - JUST_BEFORE
        transition(step, intent, "reopen", "Its snooze is over.")
        return
    if may_be_late(step, intent):
        intent.owed_at = intent.owed_at or _unsent_nudge_at(step, intent)
    if not intent.rule:
        transition(
            step, intent, "expire", f"Nothing has been said of it for {tuning.EXPIRES_AFTER.days} days."
        )
    elif not miss_occurrences(intent, step.present):
        transition(step, intent, "expire", "Its last occurrence has passed.")
    elif _is_abandoned(step, intent):
        transition(step, intent, "expire", "It has not been done for a long while.")
    else:
        intent.begun = False
        update_intent(step, intent, "An occurrence has passed with no word of it.")


def _unsent_nudge_at(step: Step, intent: StoredIntent) -> datetime | None:
    """The time of a nudge that this timeout would skip, because nothing was running to send it."""
    if intent.alarm and intent.alarm <= step.present:
        return max((each.at for each in pending_nudges(intent) if each.at <= step.present), default=None)
    if intent.rule and intent.due:
        following = next(occurrences_from(intent, max(intent.due, intent.nudged_through) + JUST_AFTER), None)
        if following and missed_moment(intent, following) <= step.present:
            return following
    return None


def _is_abandoned(step: Step, intent: StoredIntent) -> bool:
    """Whether a routine was ignored for too long. A reminder or a to-do repeats until it is cancelled."""
    if intent.reminder or intent.todo or step.present - intent.last_at <= tuning.EXPIRES_AFTER:
        return False
    unanswered = list(islice(occurrences_from(intent, intent.last_at), tuning.ROUTINE_MISSES))
    return bool(unanswered) and unanswered[-1] < step.present


def mark_history(step: Step) -> None:
    """Mark the intents that history raises, and again when more history mentions them after a tick."""
    for intent in step.saved(StoredIntent):
        raised = step.announced("intent.crystallized", intent)
        if raised or (intent.old and intent.last_at == step.at):
            if _is_history(step):
                intent.imported_at = step.logged.received
            if raised or _is_from_owner(step):
                intent.old = _is_old(step)
            step.save(intent)


def end_history(step: Step) -> None:
    """End history at the first event of today. A replay that gets near today goes on as if it were live."""
    today = step.event.moves_clock and not step.logged.historic
    if not today and not (isinstance(step.event, Tick) and step.event.simulated and not _is_old(step)):
        return
    for intent in step.space.index(FROM_HISTORY).nodes():
        assert intent.imported_at
        if today and _is_old_routine(intent):
            transition(step, intent, "expire", "It comes from old history. Accept it to take it up again.")
            continue
        if today:
            intent.nudged_through = max(intent.nudged_through, intent.imported_at - tuning.LATE_AFTER)
        intent.imported_at, intent.old = None, intent.old and today
        save_intent(step, intent)


def _is_old(step: Step) -> bool:
    return step.logged.received - step.at > tuning.OLD_AFTER


def _is_history(step: Step) -> bool:
    """A message that arrives a few days late is not history, because nobody has reminded the owner of it."""
    delayed = isinstance(step.event, Chat | Activity) and not step.logged.imported
    return _is_old(step) if delayed else step.logged.historic


def _is_from_owner(step: Step) -> bool:
    return not isinstance(step.event, Chat) or utterance_of(step).role == "user"


def _is_old_routine(intent: StoredIntent) -> bool:
    """Whether an endless routine from old history has missed an occurrence. A calendar's to-do never is."""
    if not (intent.old and intent.rule) or intent.todo or "UNTIL=" in intent.rule or "COUNT=" in intent.rule:
        return False
    assert intent.imported_at
    since = max(intent.last_at, intent.done_through or intent.last_at)
    return next(occurrences_from(intent, since + JUST_AFTER), since) < intent.imported_at
