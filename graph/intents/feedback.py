"""The owner's verdicts on an intent, and agents' reports of their work on it."""

from datetime import date, datetime

from nucleate.graph.core.clock import instant
from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.space import Space
from nucleate.graph.core.step import Step
from nucleate.graph.intents import tuning
from nucleate.graph.intents.deadlines import Deadline, is_zone_guessed, set_deadline
from nucleate.graph.intents.lifecycle import (
    TRANSITIONS,
    VERDICT_REASONS,
    Trigger,
    calibrate,
    check_transition,
    named_intent,
    transition,
    update_intent,
)
from nucleate.graph.intents.matching import nudge_reply_of
from nucleate.graph.intents.nodes import StoredIntent, TimePhrase
from nucleate.graph.intents.utterance import utterance_of
from nucleate.language.embedding.word_bags import content_words_in
from nucleate.language.wording.lines import one_line
from nucleate.schemas import Action, Feedback
from nucleate.schemas.events import Verdict

ACTION_TRIGGERS: dict[str, Trigger] = {"started": "start", "succeeded": "finish", "failed": "reopen"}

VERDICT_TRIGGERS: dict[Verdict, Trigger] = {
    "accept": "reopen",
    "modify": "reopen",
    "dismiss": "dismiss",
    "snooze": "snooze",
    "done": "finish",
}


def check_feedback(space: Space, logged: LoggedEvent[Feedback]) -> str | None:
    return check_transition(space, logged, logged.event.intent, VERDICT_TRIGGERS[logged.event.verdict])


def apply_feedback(step: Step[Feedback]) -> None:
    feedback = step.event
    if (intent := named_intent(step.space, step.logged, feedback.intent)) is None:
        return
    intent.priority = feedback.priority or intent.priority
    if feedback.title:
        intent.title = one_line(feedback.title)
        intent.learn(content_words_in(intent.title))
    if feedback.due:
        intent.anchor, intent.anchor_words = None, ()
        set_deadline(step, intent, Deadline(feedback.due, intent.by, exact=_has_offset(feedback.due)))
    until = instant(feedback.until, step.zone, tuning.MORNING) if feedback.until else None
    if feedback.verdict == "snooze":
        local = feedback.until if is_zone_guessed(step) and not _has_offset(feedback.until) else None
        intent.snooze_passage = TimePhrase.whole(local.isoformat(), step.at) if local else None
    _apply_verdict(step, intent, feedback.verdict, until)


def _has_offset(moment: date | None) -> bool:
    return isinstance(moment, datetime) and moment.tzinfo is not None


def apply_nudge_reply(step: Step) -> None:
    """Treat a short reply to a nudge, such as "done" or "in an hour", as feedback."""
    if reply := nudge_reply_of(step):
        if reply.verdict == "snooze":
            phrase = TimePhrase.whole(utterance_of(step).text, step.at)
            reply.intent.snooze_passage = phrase if reply.until and is_zone_guessed(step) else None
        _apply_verdict(step, *reply)


def _apply_verdict(step: Step, intent: StoredIntent, verdict: Verdict, until: datetime | None = None) -> None:
    if VERDICT_TRIGGERS[verdict] not in TRANSITIONS[intent.status]:
        return
    _mark_answered(step, intent)
    if verdict == "snooze":
        intent.snoozed_until = until or step.at + tuning.SNOOZE
    else:
        calibrate(step, intent.words, welcome=verdict != "dismiss")
    if VERDICT_TRIGGERS[verdict] == "reopen" and intent.status == "in_progress":
        update_intent(step, intent, VERDICT_REASONS[verdict])
    else:
        transition(step, intent, VERDICT_TRIGGERS[verdict], VERDICT_REASONS[verdict])


def check_action(space: Space, logged: LoggedEvent[Action]) -> str | None:
    action = logged.event
    intent = space.get(StoredIntent, action.intent)
    conflict = intent and _conflict(intent, action)
    return conflict or check_transition(space, logged, action.intent, ACTION_TRIGGERS[action.status])


def apply_action(step: Step[Action]) -> None:
    """Starting claims the intent, success closes it, and failure reopens it."""
    action = step.event
    intent, trigger = named_intent(step.space, step.logged, action.intent), ACTION_TRIGGERS[action.status]
    if intent and trigger in TRANSITIONS[intent.status] and not _conflict(intent, action):
        intent.agent, intent.result = action.agent or intent.agent, action.result
        _mark_answered(step, intent)
        transition(step, intent, trigger, f"An agent has {action.status}.")


def _conflict(intent: StoredIntent, action: Action) -> str | None:
    """Why an agent may not act on the intent, if it may not."""
    if intent.status in ("dismissed", "cancelled"):
        return f"the intent is {intent.status}, and only the owner can reopen it"
    if (
        action.status == "started"
        and intent.status == "in_progress"
        and intent.agent not in (None, action.agent)
    ):
        return f"the agent {intent.agent!r} has started on it"
    return None


def _mark_answered(step: Step, intent: StoredIntent) -> None:
    intent.answered, intent.new_at, intent.last_at = True, None, max(intent.last_at, step.at)
