"""Stated intents: what the owner commits to, or is asked for."""

from datetime import timedelta
from itertools import pairwise

from nucleate.graph.core.clock import instant
from nucleate.graph.core.preferences import profile_of
from nucleate.graph.core.speakers import Speakers
from nucleate.graph.core.step import Step
from nucleate.graph.intents import task_classifier, tuning
from nucleate.graph.intents.anchoring import anchor
from nucleate.graph.intents.deadlines import (
    Deadline,
    deadline_of,
    deadline_pointed_to,
    is_guessing,
    passage_of,
    set_deadline,
    times_in,
)
from nucleate.graph.intents.intent import StoredIntent
from nucleate.graph.intents.lifecycle import raise_intent
from nucleate.graph.intents.links import links_of
from nucleate.graph.intents.nudge_replies import nudge_reply_of
from nucleate.graph.intents.open_items import OpenItems
from nucleate.graph.intents.ranking import guess_note
from nucleate.graph.intents.schedule import keep
from nucleate.graph.intents.task_classifier import Statement, statements_in, text_of
from nucleate.graph.intents.thresholds import least_threshold, threshold_for
from nucleate.graph.intents.utterance import Utterance, turns_before, utterance_of
from nucleate.language.embedding.word_bags import content_words_in
from nucleate.language.lexicon import PHRASES, VERBS
from nucleate.language.wording.lines import one_line
from nucleate.language.wording.task_titles import task_title
from nucleate.schemas.nodes.base import Priority

GREETINGS = frozenset(("hey", "hi", "oh", "ok", "and", "also", "@"))
ASKING = frozenset((",", ":", "can", "could", "would", "will", "please", "pls"))


def notice_tasks(step: Step) -> None:
    """Raise an intent for each task that the message states, unless it repeats one that is open."""
    said = utterance_of(step)
    if said.role == "assistant" or nudge_reply_of(step):
        return
    repeats = {each.clause.number for each in links_of(step) if isinstance(each.matter, StoredIntent)}
    raised = False
    fresh = [
        each
        for each in statements_in(said, tuning.CANDIDATE_CHANCE)
        if repeats.isdisjoint(clause.number for clause in each.clauses)
    ]
    for statement in [*task_classifier.classified(step, said, fresh), *_routines_in(said)]:
        numbers = {clause.number for clause in statement.clauses}
        own = repeats.isdisjoint(numbers) and not _is_for_someone_else(step, said, statement)
        if own and _raise(step, said, statement):
            raised, repeats = True, repeats | numbers
    if not raised and not repeats and said.role == "user":
        _take_up_request(step, said)


def _routines_in(said: Utterance) -> list[Statement]:
    """ "I put the bins out every other Tuesday" is worded as a fact, and is a routine all the same."""
    found = []
    for clause in said.clauses if said.role == "user" else []:
        tokens = clause.tokens
        if "every" in tokens or "each" in tokens:
            own = any(one in ("i", "we") and two in VERBS for one, two in pairwise(tokens))
            dated = any("BY" in (when.rule or "") for when in times_in(said, [clause]))
            if dated and (own or clause.acts.new >= tuning.ROUTINE_CHANCE):
                found.append(Statement([clause], max(clause.acts.new, tuning.REPLY_CHANCE), reminder=False))
    return found


def _is_for_someone_else(step: Step, said: Utterance, statement: Statement) -> bool:
    """Whether the request opens with the name of another person in the conversation."""
    speakers, number = step.space.single(Speakers), statement.clauses[0].number
    for clause in said.clauses[max(0, number - 1) : number + 1]:
        name, after, *_ = [*(token for token in clause.tokens if token not in GREETINGS), "", ""]
        if name in speakers.words and name not in speakers.owners and after in ASKING:
            return said.role == "other" and bool(speakers.owners)
    return False


def _take_up_request(step: Step, said: Utterance) -> None:
    """ "When is the rota going up?" becomes a task when the owner answers "Thursday, promise"."""
    agreement = max(said.clauses, key=lambda clause: clause.acts.ack, default=None)
    if agreement is None or agreement.acts.ack < tuning.REPLY_CHANCE or not (turns := turns_before(step)):
        return
    if (
        step.space.index(OpenItems).by_event.get(turns[0].id)
        or (asked := Utterance(step, turns[0])).role != "other"
    ):
        return
    if request := max(
        statements_in(asked, tuning.TAKEN_UP_CHANCE), key=lambda each: each.chance, default=None
    ):
        chance = 1 - (1 - request.chance) * (1 - agreement.acts.ack / 2)
        if not _is_for_someone_else(step, asked, request):
            _raise(step, asked, request._replace(chance=chance), deadline_of(said, [agreement]))


def _raise(step: Step, said: Utterance, statement: Statement, agreed: Deadline | None = None) -> bool:
    clauses, asked = statement.clauses, said.role == "other"
    density = round(tuning.STATED_WEIGHT * statement.chance, 4)
    base = profile_of(step.space).task_threshold
    # Most statements end here, before their dates are read.
    if density < min(least_threshold(step, base), tuning.STATED_WEIGHT):
        return False
    task = text_of(said, clauses, with_times=False)
    words = content_words_in(task)
    threshold = min(threshold_for(step, base, words), tuning.STATED_WEIGHT)
    handled = (each for each in step.saved(StoredIntent) if each.status != "expired")
    if density < threshold or any(words == each.words for each in handled):
        return False
    asker = one_line(said.speaker or "") if asked else None
    before = _said_before(step, said, statement)
    title = one_line(task_title(task, asked_by=asker, before=before))
    # "I'll do that", with nothing to say what "that" is, is of no use on a list.
    if not title or not (statement.reminder or asked or words or content_words_in(title)):
        return False
    intent = raise_intent(
        step,
        [said.logged.id, step.logged.id],
        words,
        title=title,
        kind="stated",
        priority=_priority(said.text),
        asked_by=asker or ("someone" if asked else None),
        density=density,
        threshold=threshold,
        why="",
        reminder=statement.reminder,
        last_speaker=utterance_of(step).speaker,
    )
    intent.learn(content_words_in(f"{title} {before if len(words) < 3 else ''}"))
    intent.learn(said.words)
    intent.awaits_answer = asked and said.logged is step.logged
    intent.answered = not intent.awaits_answer
    if not set_deadline(
        step, intent, deadline_of(said, clauses) or agreed or deadline_pointed_to(step, said, clauses)
    ):
        anchor(step, intent, text_of(said, clauses))
        # A time that is over in the guessed zone may still be to come in the owner's.
        if not intent.due and is_guessing(step) and times_in(said, clauses):
            intent.passage = passage_of(said, clauses)
    _introduce(step, intent)
    return True


def _introduce(step: Step, intent: StoredIntent) -> None:
    """Say why it was raised, and plan its first nudge if no deadline will bring one."""
    own = "You asked to be reminded of it" if intent.reminder else "You said that you would do it"
    intent.why = f"{f'{intent.asked_by} asked you for it' if intent.asked_by else own}.{guess_note(intent)}"
    intent.why = intent.why[0].upper() + intent.why[1:]
    if not intent.answered:
        intent.new_at = step.at + tuning.UNANSWERED_FOR
    elif intent.reminder and not intent.due:
        intent.new_at = instant(step.local.date() + timedelta(days=1), step.zone, tuning.MORNING)
    keep(step, intent)
    step.announce(
        "intent.crystallized", intent, intent.why, density=intent.density, threshold=intent.threshold
    )


def _said_before(step: Step, said: Utterance, statement: Statement) -> str:
    turns = [each.event.wording[-200:] for each in turns_before(step)[:1] if each is not said.logged]
    return " ".join([*turns, said.text[: said.spans[statement.clauses[0].number][0]]])[-200:]


def _priority(text: str) -> Priority:
    return (
        "low" if PHRASES["relaxed"].search(text) else "high" if PHRASES["urgent"].search(text) else "normal"
    )
