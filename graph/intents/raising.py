"""Raising a stated intent: a task that the owner commits to, or is asked for."""

from datetime import timedelta

from nucleate.graph.core.clock import instant
from nucleate.graph.core.preferences import Preferences, profile_of
from nucleate.graph.core.speakers import Speakers
from nucleate.graph.core.step import Step
from nucleate.graph.intents import tuning
from nucleate.graph.intents.deadlines import (
    NEIGHBOURS,
    Deadline,
    anchor_to_entry,
    deadline_of,
    deadline_pointed_to,
    is_zone_guessed,
    phrase_of,
    set_deadline,
)
from nucleate.graph.intents.lifecycle import announce_raised, least_threshold, raise_intent, threshold_for
from nucleate.graph.intents.matching import (
    links_of,
    nudge_reply_of,
)
from nucleate.graph.intents.nodes import StoredIntent
from nucleate.graph.intents.open_items import OpenItems
from nucleate.graph.intents.ownership import owns
from nucleate.graph.intents.schedule import save_intent
from nucleate.graph.intents.utterance import Clause, Utterance, texts_before, turns_before, utterance_of
from nucleate.language.embedding.word_bags import content_words_in
from nucleate.language.lexicon import PHRASES, root_of
from nucleate.language.reader.reading import Span
from nucleate.language.text import split_words
from nucleate.language.wording.lines import one_line
from nucleate.language.wording.pronouns import STAND_IN, advised_task, topic_referred_to
from nucleate.language.wording.task_titles import is_sensible, names_an_action, task_title
from nucleate.schemas.nodes.base import Priority


def notice_tasks(step: Step) -> None:
    """Raise an intent for each task that the message states, unless it repeats one that is open."""
    message = utterance_of(step)
    if message.role == "assistant" or not step.logged.reading or nudge_reply_of(step):
        return
    repeats = {each.clause.number for each in links_of(step) if isinstance(each.item, StoredIntent)}
    raised = False
    for clause in message.clauses:
        if clause.number not in repeats and not _is_a_reason(message, clause):
            raised |= _raise_stated(step, message, clause, 1.0 if clause.reminder else clause.acts.new)
    if not raised and not repeats and message.role == "user":
        _raise_accepted_request(step, message)


def _is_a_reason(message: Utterance, clause: Clause) -> bool:
    """Whether a clause only says why the task beside it must be done: "my card has expired, so I must…"."""
    if (
        clause.reminder
        or clause.acts.new < tuning.REQUEST_PROBABILITY
        or names_an_action(message.text, clause.spans)
    ):
        return False
    beside = message.clauses[max(0, clause.number - NEIGHBOURS) : clause.number + NEIGHBOURS + 1]
    return any(
        other.acts.new >= tuning.TASK_PROBABILITY
        and names_an_action(message.text, other.spans)
        and not ("time" in clause.spans and "time" in other.spans)
        for other in beside
    )


def _raise_accepted_request(step: Step, message: Utterance) -> None:
    """Raise "When is the rota going up?" as a task when the owner answers "Thursday, promise"."""
    agreement = max(message.clauses, key=_agreeing, default=None)
    if agreement is None or _agreeing(agreement) < tuning.REPLY_PROBABILITY:
        return
    if not (turns := turns_before(step)) or step.space.index(OpenItems).by_event.get(turns[0].id):
        return
    asked = Utterance(step, turns[0])
    request = max(asked.clauses, key=lambda clause: clause.acts.new, default=None)
    if request and asked.role == "other" and request.acts.new >= tuning.REQUEST_PROBABILITY:
        probability = 1 - (1 - request.acts.new) * (1 - _agreeing(agreement) / 2)
        _raise_stated(step, asked, request, probability, deadline_of(message, agreement))


def _agreeing(clause: Clause) -> float:
    """A promise that names no task of its own agrees too."""
    return clause.acts.ack + clause.acts.new


def _raise_stated(
    step: Step, message: Utterance, clause: Clause, probability: float, agreed: Deadline | None = None
) -> bool:
    """Raise an intent if the clause reaches the threshold and has a title, and return whether it did."""
    density, base = round(tuning.STATED_WEIGHT * probability, 4), profile_of(step.space).task_threshold
    # Most clauses end here, before they are worded or their dates are read.
    if density < min(least_threshold(step, base), tuning.STATED_WEIGHT):
        return False
    asked = message.role == "other"
    asker = one_line(message.speaker or "") if asked else None
    title = _title(step, message, clause, asker)
    if not title or _is_for_someone_else(step, message, clause):
        return False
    words = content_words_in(title)
    threshold = min(threshold_for(step, base, words), tuning.STATED_WEIGHT)
    if density < threshold:
        return False
    deadline = deadline_of(message, clause) or agreed or deadline_pointed_to(step, message, clause)
    if _is_listed(step, clause, title, deadline):
        return False
    intent = raise_intent(
        step,
        [message.logged.id, step.logged.id],
        words,
        title=title,
        kind="stated",
        priority=_priority(message.text),
        asked_by=asker or ("someone" if asked else None),
        density=density,
        threshold=threshold,
        why="",
        reminder=clause.reminder,
        last_speaker=utterance_of(step).speaker,
    )
    intent.learn(message.words)
    intent.awaits_answer = asked and message.logged is step.logged
    intent.answered = not intent.awaits_answer
    if not set_deadline(step, intent, deadline):
        anchor_to_entry(step, intent, message.text_of(clause))
    unread = not intent.due and not message.times_in(clause)
    # A time that is over in the guessed zone may still be to come in the owner's.
    if not (intent.due or unread) and is_zone_guessed(step):
        intent.passage = phrase_of(message, clause)
    _introduce(step, intent, one_line(message.text_of(clause, "time")) if unread else "")
    return True


def _is_listed(step: Step, clause: Clause, title: str, deadline: Deadline | None) -> bool:
    """Whether this message has just dealt with the same task, or the reminder is already set."""
    if not (clause.reminder and deadline):
        return any(each.title == title and each.status != "expired" for each in step.saved(StoredIntent))
    wanted = title, instant(deadline.due, step.zone, tuning.END_OF_DAY), deadline.rule
    alike = step.space.index(OpenItems).sharing({*map(root_of, content_words_in(title))})
    return any(
        isinstance(each, StoredIntent)
        and each.awake
        and (each.title, each.due, each.rule) == wanted
        and owns(utterance_of(step), each)
        for each in alike
    )


def _title(step: Step, message: Utterance, clause: Clause, asker: str | None) -> str:
    """The to-do that a person would write. A reminder always has one, and "I'll do that" may have none."""
    earlier = texts_before(step, message, clause)
    title = task_title(message.text, clause.spans, asked_by=asker, earlier=earlier)
    if (
        STAND_IN.search(message.text_of(clause))
        and not content_words_in(title)
        and (advice := advised_task(earlier))
    ):
        return task_title(advice, {"task": [Span(0, len(advice))]}, asked_by="")
    if clause.reminder:
        referred = "" if clause.alarm else topic_referred_to(message.text_of(clause), title, earlier)
        return referred or title or ("Alarm" if clause.alarm else "Reminder")
    dated = "time" in clause.spans
    sure = message.role == "other" or clause.acts.new >= tuning.BARE_THING_PROBABILITY
    return (
        title
        if is_sensible(title, dated=dated) and (sure or dated or names_an_action(message.text, clause.spans))
        else ""
    )


def _is_for_someone_else(step: Step, message: Utterance, clause: Clause) -> bool:
    """Whether a request is put to another person in the conversation, by name."""
    speakers, names = step.space.single(Speakers), set(split_words(message.text_of(clause, "person")))
    owners = {*speakers.owners, *split_words(step.space.single(Preferences).owner)}
    known = not names.isdisjoint(speakers.words) or any(f"@{name}" in message.text.lower() for name in names)
    return message.role == "other" and bool(owners) and known and names.isdisjoint(owners)


def _introduce(step: Step, intent: StoredIntent, unread_time: str) -> None:
    """Set the intent's `why`, and plan its first nudge if no deadline will bring one."""
    own = "You asked to be reminded of it" if intent.reminder else "You said that you would do it"
    intent.why = f"{f'{intent.asked_by} asked you for it' if intent.asked_by else own}.{intent.guess_note}"
    intent.why = intent.why[0].upper() + intent.why[1:]
    if unread_time and intent.reminder:
        intent.why += f' Its time, "{unread_time}", could not be read.'
    if not intent.answered:
        intent.new_at = step.at + tuning.UNANSWERED_FOR
    elif intent.reminder and not intent.due:
        intent.new_at = instant(step.local.date() + timedelta(days=1), step.zone, tuning.MORNING)
    save_intent(step, intent)
    announce_raised(step, intent)


def _priority(text: str) -> Priority:
    if PHRASES["relaxed"].search(text):
        return "low"
    return "high" if PHRASES["urgent"].search(text) else "normal"
