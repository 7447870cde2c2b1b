"""An agent's work on an intent."""

from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.space import Space
from nucleate.graph.core.step import Step
from nucleate.graph.intents.intent import StoredIntent
from nucleate.graph.intents.lifecycle import TRANSITIONS, Move, move, named_intent, objection
from nucleate.schemas import Action

MOVES: dict[str, Move] = {"started": "start", "succeeded": "finish", "failed": "reopen"}


def _overstep(intent: StoredIntent, action: Action) -> str | None:
    if intent.status in ("dismissed", "cancelled"):
        return f"the intent is {intent.status}, and only the owner can reopen it"
    if (
        action.status == "started"
        and intent.status == "in_progress"
        and intent.agent not in (None, action.agent)
    ):
        return f"the agent {intent.agent!r} has started on it"
    return None


def action_objection(space: Space, logged: LoggedEvent) -> str | None:
    action = logged.event
    assert isinstance(action, Action)
    intent = space.get(StoredIntent, action.intent)
    return (intent and _overstep(intent, action)) or objection(
        space, logged, action.intent, MOVES[action.status]
    )


def take_report(step: Step) -> None:
    """Starting claims the intent, success closes it, and failure reopens it."""
    action = step.event
    assert isinstance(action, Action)
    intent, how = named_intent(step.space, step.logged, action.intent), MOVES[action.status]
    if intent and how in TRANSITIONS[intent.status] and not _overstep(intent, action):
        intent.agent, intent.result = action.agent or intent.agent, action.result
        intent.answered, intent.new_at, intent.last_at = True, None, max(intent.last_at, step.at)
        move(step, intent, how, f"An agent has {action.status}.")
