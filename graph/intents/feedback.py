"""The owner's feedback on an intent."""

from datetime import date, datetime

from nucleate.graph.core.clock import instant
from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.space import Space
from nucleate.graph.core.step import Step
from nucleate.graph.intents import tuning
from nucleate.graph.intents.deadlines import Deadline, is_guessing, set_deadline
from nucleate.graph.intents.lifecycle import MOVES, give_verdict, named_intent, objection
from nucleate.graph.intents.nudge_replies import nudge_reply_of
from nucleate.graph.intents.passage import Passage
from nucleate.graph.intents.utterance import utterance_of
from nucleate.language.embedding.word_bags import content_words_in
from nucleate.language.wording.lines import one_line
from nucleate.schemas import Feedback


def feedback_objection(space: Space, logged: LoggedEvent) -> str | None:
    assert isinstance(logged.event, Feedback)
    return objection(space, logged, logged.event.intent, MOVES[logged.event.verdict])


def take_feedback(step: Step) -> None:
    feedback = step.event
    assert isinstance(feedback, Feedback)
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
        local = feedback.until if is_guessing(step) and not _has_offset(feedback.until) else None
        intent.snooze_passage = Passage.whole(local.isoformat(), step.at) if local else None
    give_verdict(step, intent, feedback.verdict, until)


def _has_offset(moment: date | None) -> bool:
    return isinstance(moment, datetime) and moment.tzinfo is not None


def take_answer(step: Step) -> None:
    """A bare answer to a nudge is feedback too."""
    if answer := nudge_reply_of(step):
        if answer.verdict == "snooze":
            passage = Passage.whole(utterance_of(step).text, step.at)
            answer.intent.snooze_passage = passage if answer.until and is_guessing(step) else None
        give_verdict(step, *answer)
