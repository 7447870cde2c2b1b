"""A calendar's to-do is an intent."""

from datetime import datetime

from nucleate.graph.fold.calendar import version_wins
from nucleate.graph.intents import tuning
from nucleate.graph.intents.anchoring import Anchored
from nucleate.graph.intents.deadlines import Deadline, set_deadline
from nucleate.graph.intents.life import Move, move, update
from nucleate.graph.intents.raising import raise_intent
from nucleate.graph.nodes.intent import StoredIntent
from nucleate.graph.preferences import profile_of
from nucleate.graph.rules import Stage, rule
from nucleate.graph.step import Step
from nucleate.graph.zones import instant, zone_or_offset
from nucleate.language.gists import telling_in
from nucleate.language.lines import one_line
from nucleate.schemas import Calendar

MOVES: dict[str, Move] = {"completed": "finish", "cancelled": "cancel", "in_process": "start"}


@rule(Stage.NOTICE, Calendar)
def follow_todo(step: Step) -> None:
    """Raise an intent for an open to-do, and keep it as the to-do's later versions say."""
    todo = step.event
    assert isinstance(todo, Calendar)
    if todo.kind != "todo" or not version_wins(step):
        return
    intent, how = (
        next(iter(step.space.index(Anchored).having("todo", todo.uid)), None),
        MOVES.get(todo.status),
    )
    if how in ("finish", "cancel"):
        if intent and (how == "finish" or not todo.recurrence_id):
            intent.rule = intent.rule if todo.recurrence_id else None
            move(step, intent, how, f"The calendar has it as {todo.status}.")
    elif not todo.recurrence_id and todo.title.strip():
        _revise(step, intent or _raised(step, todo), todo, how)


def _raised(step: Step, todo: Calendar) -> StoredIntent:
    words = telling_in(todo.title)
    measures = {"density": tuning.STATED_WEIGHT, "threshold": profile_of(step.space).task_threshold}
    why = "It is a to-do in the calendar."
    return raise_intent(
        step, [step.logged.id], words, title="", kind="stated", why=why, todo=todo.uid, **measures
    )


def _revise(step: Step, intent: StoredIntent, todo: Calendar, how: Move | None) -> None:
    due = todo.due or todo.start
    if isinstance(due, datetime):
        due = instant(due, zone_or_offset(todo.zone or step.zone_name, step.at))
    step.cite(intent.id, intent.evidence)
    intent.title, intent.last_at, intent.rule = one_line(todo.title), max(intent.last_at, step.at), None
    set_deadline(step, intent, Deadline(due, by=True, rule=todo.rrule) if due else None)
    intent.zone = todo.zone or intent.zone
    if intent.status == "dismissed":
        step.save(intent)
    elif how or not intent.live:
        move(step, intent, how or "reopen", "The calendar has it as open.")
    else:
        update(step, intent, "The to-do has changed in the calendar.")
