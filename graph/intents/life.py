"""The life cycle of an intent. Every change of status goes through its one table."""

from typing import Literal

from nucleate.graph.history import record
from nucleate.graph.intents import tuning
from nucleate.graph.intents.raising import JUST_BEFORE
from nucleate.graph.intents.routines import complete_occurrence, occurrences_from
from nucleate.graph.intents.schedule import keep
from nucleate.graph.nodes.intent import StoredIntent
from nucleate.graph.step import Step
from nucleate.schemas.nodes import IntentStatus
from nucleate.schemas.structure import Debt

Move = Literal["reopen", "start", "snooze", "finish", "cancel", "dismiss", "expire"]

_ENDINGS: dict[Move, IntentStatus] = {"finish": "done", "cancel": "cancelled", "dismiss": "dismissed"}
_WORK: dict[Move, IntentStatus] = {"reopen": "open", "start": "in_progress", "snooze": "snoozed"}

TRANSITIONS: dict[IntentStatus, dict[Move, IntentStatus]] = {
    "open": _WORK | _ENDINGS | {"expire": "expired"},
    "in_progress": _WORK | _ENDINGS | {"expire": "expired"},
    "snoozed": _WORK | _ENDINGS,
    "expired": _WORK | _ENDINGS,
    "done": {"reopen": "open"},
    "cancelled": {"reopen": "open"},
    "dismissed": {"reopen": "open"},
}

SIGNALS: dict[IntentStatus, str] = {
    "done": "intent.done",
    "cancelled": "intent.cancelled",
    "dismissed": "intent.cancelled",
    "expired": "intent.expired",
}
DEBTS: dict[IntentStatus, Debt] = {
    "expired": "decay",
    "done": "completion",
    "cancelled": "completion",
    "dismissed": "completion",
}


def move(step: Step, intent: StoredIntent, how: Move, why: str) -> None:
    """Make a move, if the table allows it. Finishing a routine finishes only one occurrence."""
    status = TRANSITIONS[intent.status].get(how)
    if status is None:
        return
    if how != "expire":
        intent.owed_at = None
        if not intent.live:
            _resume(step, intent)
    if status == "done" and intent.rule and complete_occurrence(intent, step.at):
        status, why = "open", "This occurrence is done."
    if status != intent.status:
        record(step, intent.id, DEBTS.get(status, "accumulation"), status, why)
    intent.status, intent.begun = status, status == "in_progress" or (intent.begun and status == "expired")
    intent.closed_by = step.logged.id if status in _ENDINGS.values() else None
    if status != "snoozed":
        intent.snoozed_until = None
    if status in SIGNALS:
        keep(step, intent)
        step.announce(SIGNALS[status], intent, why)
    else:
        update(step, intent, why)


def _resume(step: Step, intent: StoredIntent) -> None:
    """What came due while an intent was closed is not sent late when it is taken up again."""
    since = step.at - JUST_BEFORE if intent.rule else step.present - tuning.LATE_AFTER
    intent.nudged_through = max(intent.nudged_through, since)
    if intent.rule and intent.due and intent.due < step.at:
        intent.due = next(occurrences_from(intent, step.at), intent.due)


def update(step: Step, intent: StoredIntent, why: str) -> None:
    keep(step, intent)
    if not step.announced("intent.crystallized", intent):
        step.announce("intent.updated", intent, why)
