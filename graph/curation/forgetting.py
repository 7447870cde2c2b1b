"""The end of a refold, and what forgetting must not undo: a dismissal, or a cancelled occurrence."""

from nucleate.graph.calendar.entries import Entries, StoredTime, save_entry
from nucleate.graph.core.ids import event_node_id
from nucleate.graph.core.log import Forgot, Tombstone
from nucleate.graph.core.step import Step
from nucleate.graph.intents.deadlines import INTENTS_BY_ENTRY, follow_entry
from nucleate.graph.intents.lifecycle import transition, update_intent
from nucleate.graph.intents.nodes import StoredIntent
from nucleate.schemas import Calendar


def announce_refold(step: Step) -> None:
    step.announce("space.refolded", None, "The space was folded again from its stored events.")


def announce_erasure(step: Step) -> None:
    step.announce("space.erased", None, "All that the space held was removed.")


def keep_dismissed(step: Step[Forgot]) -> None:
    """Dismiss an intent again if the refold raised it from evidence later than its dismissal."""
    for left in map(set, step.event.dismissed):
        shares = {
            intent.id: (shared, intent)
            for intent in step.space.every(StoredIntent)
            if (shared := len(left.intersection(map(event_node_id, intent.evidence))))
        }
        if shares and all(intent.status != "dismissed" for _, intent in shares.values()):
            successor = max(sorted(shares), key=lambda each: shares[each][0])
            transition(step, shares[successor][1], "dismiss", "The owner dismissed it.")


def keep_cancelled(step: Step[Tombstone]) -> None:
    """Cancel an occurrence whose exception was forgotten, or the series would bring it back."""
    if (occurrence := step.event.occurrence) is None:
        return
    entry = Calendar(space=step.event.space, status="cancelled", **occurrence.model_dump())
    known = step.space.index(Entries).by_uid.get(entry.uid, {}).get(entry.recurrence_id)
    save_entry(step, known.id if known else step.new_id(StoredTime), entry, occurrence.at)
    for intent in step.space.index(INTENTS_BY_ENTRY).having(("anchor", entry.uid)):
        if follow_entry(step, intent, entry.uid):
            update_intent(step, intent, "Its deadline follows a calendar entry.")
