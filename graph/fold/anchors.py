"""A deadline that a calendar entry sets follows that entry."""

from nucleate.graph.entries import Entries, roots_of
from nucleate.graph.fold.calendar import version_wins
from nucleate.graph.intents.anchoring import HORIZON, Anchored, follow
from nucleate.graph.intents.life import update
from nucleate.graph.rules import Stage, rule
from nucleate.graph.step import Step
from nucleate.schemas import Calendar


@rule(Stage.NOTICE, Calendar)
def move_deadlines(step: Step) -> None:
    """Give the entry's time to the intents that follow it, and to those that were waiting for it."""
    entry, anchored = step.event, step.space.index(Anchored)
    assert isinstance(entry, Calendar)
    if entry.kind != "event" or not version_wins(step):
        return
    intents = anchored.having("anchor", entry.uid)
    for intent in anchored.having("word", *roots_of(entry.title)):
        coming = step.space.index(Entries).first_after(entry.uid, max(step.at, intent.crystallized_at))
        if coming and coming.start - intent.crystallized_at < HORIZON:
            intents.append(intent)
    for intent in intents:
        if follow(step, intent, entry.uid, intent.anchored_at or intent.crystallized_at):
            why = (
                "Its deadline follows a calendar entry."
                if intent.due
                else "The entry that set its deadline is off."
            )
            update(step, intent, why)
        else:
            step.save(intent)
