"""The owner's word on an intent, whether it came as feedback or in answer to a nudge."""

from datetime import datetime

from nucleate.graph.intents import tuning
from nucleate.graph.intents.life import TRANSITIONS, Move, move, update
from nucleate.graph.intents.thresholds import calibrate
from nucleate.graph.log import LoggedEvent
from nucleate.graph.nodes.intent import StoredIntent
from nucleate.graph.space import Space
from nucleate.graph.step import Step
from nucleate.schemas.events import Verdict

MOVES: dict[Verdict, Move] = {
    "accept": "reopen",
    "modify": "reopen",
    "dismiss": "dismiss",
    "snooze": "snooze",
    "done": "finish",
}
REASONS: dict[Verdict, str] = {
    "accept": "The owner accepted it.",
    "modify": "The owner changed it.",
    "dismiss": "The owner dismissed it.",
    "snooze": "The owner snoozed it.",
    "done": "The owner marked it as done.",
}


def named_intent(space: Space, logged: LoggedEvent, intent_id: str) -> StoredIntent | None:
    """By its id or, where a refold has named it otherwise, by the evidence that it had."""
    if (intent := space.get(StoredIntent, intent_id)) or not logged.anchors:
        return intent
    sharing = [(len({*each.evidence} & {*logged.anchors}), each.id) for each in space.every(StoredIntent)]
    shared, heir = max(sharing, default=(0, ""))
    return space.get(StoredIntent, heir) if shared else None


def objection(space: Space, logged: LoggedEvent, intent_id: str, how: Move) -> str | None:
    if (intent := space.get(StoredIntent, intent_id)) is None:
        return f"the space has no intent {intent_id!r}"
    if how not in TRANSITIONS[intent.status]:
        return f"the intent is {intent.status}; 'accept' reopens it"
    logged.anchors = tuple(intent.evidence)
    return None


def give_verdict(step: Step, intent: StoredIntent, verdict: Verdict, until: datetime | None = None) -> None:
    if MOVES[verdict] not in TRANSITIONS[intent.status]:
        return
    intent.answered, intent.new_at, intent.last_at = True, None, max(intent.last_at, step.at)
    if verdict == "snooze":
        intent.snoozed_until = until or step.at + tuning.SNOOZE
    else:
        calibrate(step, intent.words, welcome=verdict != "dismiss")
    if MOVES[verdict] == "reopen" and intent.status == "in_progress":
        update(step, intent, REASONS[verdict])
    else:
        move(step, intent, MOVES[verdict], REASONS[verdict])
