"""A calendar's to-do is an intent, and a deadline that an entry sets follows that entry."""

from datetime import datetime

from nucleate.graph.calendar.entries import Entries, roots_of, version_wins
from nucleate.graph.core.clock import instant, zone_or_offset
from nucleate.graph.core.preferences import profile_of
from nucleate.graph.core.step import Step
from nucleate.graph.intents import tuning
from nucleate.graph.intents.deadlines import (
    ANCHOR_HORIZON,
    INTENTS_BY_ENTRY,
    Deadline,
    follow_entry,
    set_deadline,
)
from nucleate.graph.intents.lifecycle import Trigger, raise_intent, transition, update_intent
from nucleate.graph.intents.nodes import StoredIntent
from nucleate.language.embedding.word_bags import content_words_in
from nucleate.language.wording.lines import one_line
from nucleate.schemas import Calendar

TODO_TRIGGERS: dict[str, Trigger] = {"completed": "finish", "cancelled": "cancel", "in_process": "start"}


def follow_todo(step: Step[Calendar]) -> None:
    """Raise an intent for an open to-do, and update it with each later version of the to-do."""
    todo = step.event
    if todo.kind != "todo" or not version_wins(step):
        return
    intent = step.space.index(INTENTS_BY_ENTRY).only(("todo", todo.uid))
    trigger = TODO_TRIGGERS.get(todo.status)
    if trigger in ("finish", "cancel"):
        if intent and (trigger == "finish" or not todo.recurrence_id):
            intent.rule = intent.rule if todo.recurrence_id else None
            transition(step, intent, trigger, f"The calendar has it as {todo.status}.")
    elif not todo.recurrence_id and todo.title.strip():
        _revise(step, intent or _raise_todo(step, todo), todo, trigger)


def _raise_todo(step: Step, todo: Calendar) -> StoredIntent:
    words = content_words_in(todo.title)
    measures = {"density": tuning.STATED_WEIGHT, "threshold": profile_of(step.space).task_threshold}
    why = "It is a to-do in the calendar."
    return raise_intent(
        step, [step.logged.id], words, title="", kind="stated", why=why, todo=todo.uid, **measures
    )


def _revise(step: Step, intent: StoredIntent, todo: Calendar, trigger: Trigger | None) -> None:
    due = todo.due or todo.start
    if isinstance(due, datetime):
        due = instant(due, zone_or_offset(todo.zone or step.zone_name, step.at))
    step.cite(intent)
    intent.title, intent.last_at, intent.rule = one_line(todo.title), max(intent.last_at, step.at), None
    set_deadline(step, intent, Deadline(due, by=True, rule=todo.rrule) if due else None)
    intent.zone = todo.zone or intent.zone
    if intent.status == "dismissed":
        step.save(intent)
    elif trigger or not intent.live:
        transition(step, intent, trigger or "reopen", "The calendar has it as open.")
    else:
        update_intent(step, intent, "The to-do has changed in the calendar.")


def move_deadlines(step: Step[Calendar]) -> None:
    """Give the entry's time to the intents that follow it, and to those that were waiting for it."""
    entry, anchored = step.event, step.space.index(INTENTS_BY_ENTRY)
    if entry.kind != "event" or not version_wins(step):
        return
    intents = anchored.having(("anchor", entry.uid))
    for intent in anchored.having(*(("word", root) for root in roots_of(entry.title))):
        coming = step.space.index(Entries).first_after(entry.uid, max(step.at, intent.crystallized_at))
        if coming and coming.start - intent.crystallized_at < ANCHOR_HORIZON:
            intents.append(intent)
    for intent in intents:
        if not follow_entry(step, intent, entry.uid):
            step.save(intent)
        elif intent.due:
            update_intent(step, intent, "Its deadline follows a calendar entry.")
        else:
            update_intent(step, intent, "The entry that set its deadline is off.")
