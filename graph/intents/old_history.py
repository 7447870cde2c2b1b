"""Intents from old history: they nudge in a replay, and owe the owner nothing once the present comes."""

from nucleate.graph.core.indexes import SortedIndex
from nucleate.graph.core.step import Step
from nucleate.graph.intents import tuning
from nucleate.graph.intents.intent import StoredIntent
from nucleate.graph.intents.lifecycle import move
from nucleate.graph.intents.schedule import JUST_AFTER, keep, occurrences_from
from nucleate.graph.intents.utterance import utterance_of
from nucleate.schemas import Activity, Chat, Tick


class FromHistory(SortedIndex[StoredIntent]):
    """The live intents from history that the present has yet to reach."""

    of = StoredIntent

    def key(self, node: StoredIntent) -> float | None:
        return node.imported_at.timestamp() if node.imported_at and node.live else None


def _is_old(step: Step) -> bool:
    return step.logged.received - step.at > tuning.OLD_AFTER


def _is_history(step: Step) -> bool:
    """A message that its producer sends a few days late is not: nobody has reminded the owner of it."""
    delayed = isinstance(step.event, Chat | Activity) and not step.logged.imported
    return _is_old(step) if delayed else step.logged.historic


def mark_history(step: Step) -> None:
    """Mark what history raises, and mark it again if more history speaks of it after a tick."""
    for intent in step.saved(StoredIntent):
        raised = step.announced("intent.crystallized", intent)
        if raised or (intent.old and intent.last_at == step.at):
            if _is_history(step):
                intent.imported_at = step.logged.received
            if raised or _is_owners(step):
                intent.old = _is_old(step)
            step.save(intent)


def _is_owners(step: Step) -> bool:
    return not isinstance(step.event, Chat) or utterance_of(step).role == "user"


def reach_the_present(step: Step) -> None:
    """History ends at the first event of today. A replay that gets near today goes on as if it were live."""
    today = step.event.moves_clock and not step.logged.historic
    if not today and not (isinstance(step.event, Tick) and step.event.simulated and not _is_old(step)):
        return
    for _, intent_id in list(step.space.index(FromHistory).pairs):
        intent = step.space.get(StoredIntent, intent_id)
        assert intent
        assert intent.imported_at
        if today and _is_old_routine(intent):
            move(step, intent, "expire", "It comes from old history. Accept it to take it up again.")
            continue
        if today:
            intent.nudged_through = max(intent.nudged_through, intent.imported_at - tuning.LATE_AFTER)
        intent.imported_at, intent.old = None, intent.old and today
        keep(step, intent)


def _is_old_routine(intent: StoredIntent) -> bool:
    """A calendar vouches for its own to-dos. A rule with an end, or with nothing missed yet, still holds."""
    if not (intent.old and intent.rule) or intent.todo or "UNTIL=" in intent.rule or "COUNT=" in intent.rule:
        return False
    assert intent.imported_at
    since = max(intent.last_at, intent.done_through or intent.last_at)
    return next(occurrences_from(intent, since + JUST_AFTER), since) < intent.imported_at
