"""Raising intents from messages.

A stated intent is a task that the owner commits to, or is asked for. An emergent intent is a trouble that
nobody names as a task: it is tracked as a concern until it has returned often enough.
"""

from datetime import timedelta
from itertools import pairwise

from nucleate.graph.core.clock import DAY, instant
from nucleate.graph.core.preferences import profile_of
from nucleate.graph.core.sittings import DecayingWeight, enter_sitting
from nucleate.graph.core.speakers import Speakers
from nucleate.graph.core.step import Step
from nucleate.graph.intents import task_classifier, tuning
from nucleate.graph.intents.deadlines import (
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
    REPEAT_WORDS,
    links_of,
    nudge_reply_of,
    record_mention,
    strongest_links,
)
from nucleate.graph.intents.nodes import Concern, StoredIntent
from nucleate.graph.intents.open_items import CONCERNS, OpenItems
from nucleate.graph.intents.schedule import save_intent
from nucleate.graph.intents.task_classifier import Statement, statements_in, task_text
from nucleate.graph.intents.utterance import Utterance, turns_before, utterance_of
from nucleate.language.embedding.word_bags import content_words, content_words_in
from nucleate.language.lexicon import PHRASES, VERBS
from nucleate.language.reader.acts import Clause
from nucleate.language.wording.lines import one_line
from nucleate.language.wording.task_titles import task_title
from nucleate.language.wording.troubles import concern_title, mentions_trouble
from nucleate.schemas import Activity, limits
from nucleate.schemas.nodes.base import Priority

OPENERS = frozenset(("hey", "hi", "oh", "ok", "and", "also", "@"))
ASKING = frozenset((",", ":", "can", "could", "would", "will", "please", "pls"))

KEPT_MENTIONS = 6
CLEAR_WORDS = 3
FIRST_MENTION_BONUS = 0.4


def notice_tasks(step: Step) -> None:
    """Raise an intent for each task that the message states, unless it repeats one that is open."""
    message = utterance_of(step)
    if message.role == "assistant" or not step.logged.reading or nudge_reply_of(step):
        return
    repeats = {each.clause.number for each in links_of(step) if isinstance(each.item, StoredIntent)}
    raised = False
    fresh = [
        each
        for each in statements_in(message, tuning.CANDIDATE_PROBABILITY)
        if repeats.isdisjoint(clause.number for clause in each.clauses)
    ]
    for statement in [*task_classifier.classify_statements(step, message, fresh), *_routines_in(message)]:
        numbers = {clause.number for clause in statement.clauses}
        own = repeats.isdisjoint(numbers) and not _is_for_someone_else(step, message, statement)
        if own and _raise_stated(step, message, statement):
            raised, repeats = True, repeats | numbers
    if not raised and not repeats and message.role == "user":
        _raise_accepted_request(step, message)


def _routines_in(message: Utterance) -> list[Statement]:
    """The routines that are worded as facts, such as "I put the bins out every other Tuesday"."""
    found = []
    for clause in message.clauses if message.role == "user" else []:
        tokens = clause.tokens
        if "every" in tokens or "each" in tokens:
            own = any(one in ("i", "we") and two in VERBS for one, two in pairwise(tokens))
            dated = any("BY" in (when.rule or "") for when in message.times_in([clause]))
            if dated and (own or clause.acts.new >= tuning.ROUTINE_PROBABILITY):
                probability = max(clause.acts.new, tuning.REPLY_PROBABILITY)
                found.append(Statement([clause], probability, reminder=False))
    return found


def _is_for_someone_else(step: Step, message: Utterance, statement: Statement) -> bool:
    """Whether the request opens with the name of another person in the conversation."""
    speakers, number = step.space.single(Speakers), statement.clauses[0].number
    for clause in message.clauses[max(0, number - 1) : number + 1]:
        name, after, *_ = [*(token for token in clause.tokens if token not in OPENERS), "", ""]
        if name in speakers.words and name not in speakers.owners and after in ASKING:
            return message.role == "other" and bool(speakers.owners)
    return False


def _raise_accepted_request(step: Step, message: Utterance) -> None:
    """Raise "When is the rota going up?" as a task when the owner answers "Thursday, promise"."""
    agreement = max(message.clauses, key=lambda clause: clause.acts.ack, default=None)
    if agreement is None or agreement.acts.ack < tuning.REPLY_PROBABILITY:
        return
    if not (turns := turns_before(step)) or step.space.index(OpenItems).by_event.get(turns[0].id):
        return
    asked = Utterance(step, turns[0])
    requests = statements_in(asked, tuning.REQUEST_PROBABILITY) if asked.role == "other" else []
    request = max(requests, key=lambda each: each.probability, default=None)
    if request and not _is_for_someone_else(step, asked, request):
        request = request._replace(probability=1 - (1 - request.probability) * (1 - agreement.acts.ack / 2))
        _raise_stated(step, asked, request, deadline_of(message, [agreement]))


def _raise_stated(
    step: Step, message: Utterance, statement: Statement, agreed: Deadline | None = None
) -> bool:
    """Raise an intent if the statement reaches the threshold, and return whether it did."""
    clauses, asked = statement.clauses, message.role == "other"
    density = round(tuning.STATED_WEIGHT * statement.probability, 4)
    base = profile_of(step.space).task_threshold
    # Most statements end here, before their dates are read.
    if density < min(least_threshold(step, base), tuning.STATED_WEIGHT):
        return False
    task = task_text(message, clauses, with_times=False)
    words = content_words_in(task)
    threshold = min(threshold_for(step, base, words), tuning.STATED_WEIGHT)
    handled = (each for each in step.saved(StoredIntent) if each.status != "expired")
    if density < threshold or any(words == each.words for each in handled):
        return False
    asker = one_line(message.speaker or "") if asked else None
    before = _text_before(step, message, statement)
    title = one_line(task_title(task, asked_by=asker, before=before))
    # "I'll do that", with nothing to say what "that" is, is of no use on a list.
    if not title or not (statement.reminder or asked or words or content_words_in(title)):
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
        reminder=statement.reminder,
        last_speaker=utterance_of(step).speaker,
    )
    intent.learn(content_words_in(f"{title} {before if len(words) < 3 else ''}"))
    intent.learn(message.words)
    intent.awaits_answer = asked and message.logged is step.logged
    intent.answered = not intent.awaits_answer
    deadline = deadline_of(message, clauses) or agreed or deadline_pointed_to(step, message, clauses)
    if not set_deadline(step, intent, deadline):
        anchor_to_entry(step, intent, task_text(message, clauses))
        # A time that is over in the guessed zone may still be to come in the owner's.
        if not intent.due and is_zone_guessed(step) and message.times_in(clauses):
            intent.passage = phrase_of(message, clauses)
    _introduce(step, intent)
    return True


def _introduce(step: Step, intent: StoredIntent) -> None:
    """Set the intent's `why`, and plan its first nudge if no deadline will bring one."""
    own = "You asked to be reminded of it" if intent.reminder else "You said that you would do it"
    intent.why = f"{f'{intent.asked_by} asked you for it' if intent.asked_by else own}.{intent.guess_note}"
    intent.why = intent.why[0].upper() + intent.why[1:]
    if not intent.answered:
        intent.new_at = step.at + tuning.UNANSWERED_FOR
    elif intent.reminder and not intent.due:
        intent.new_at = instant(step.local.date() + timedelta(days=1), step.zone, tuning.MORNING)
    save_intent(step, intent)
    announce_raised(step, intent)


def _text_before(step: Step, message: Utterance, statement: Statement) -> str:
    turns = [each.event.wording[-200:] for each in turns_before(step)[:1] if each is not message.logged]
    return " ".join([*turns, message.text[: message.span_of(statement.clauses)[0]]])[-200:]


def _priority(text: str) -> Priority:
    if PHRASES["relaxed"].search(text):
        return "low"
    return "high" if PHRASES["urgent"].search(text) else "normal"


def track_concerns(step: Step) -> None:
    """Add each mention of a trouble to its concern, or create one. Remove a concern that is resolved."""
    message, links = utterance_of(step), links_of(step)
    if message.role == "assistant" or not step.logged.reading or nudge_reply_of(step):
        return
    for link in strongest_links(links).values():
        if isinstance(concern := link.item, Concern):
            if link.act in ("done", "cancel"):
                step.remove(concern)
            else:
                _add_to_concern(step, concern, link.clause)
    worst = max(message.clauses, key=lambda clause: clause.acts.trouble, default=None)
    if worst is None or worst.acts.trouble < tuning.TROUBLE_PROBABILITY:
        return
    if not any(abs(each.clause.number - worst.number) <= 1 for each in links) and message.words:
        _create_concern(step, worst)


def _create_concern(step: Step, clause: Clause) -> None:
    message, live = utterance_of(step), step.space.index(CONCERNS).nodes()
    if len(live) >= tuning.LIVE_CONCERNS:
        step.remove(live[0])
    words = [word for word in content_words(clause.tokens) if word in message.words] or message.words
    mass = DecayingWeight(half_life=profile_of(step.space).concern_half_life_days * DAY)
    concern = step.create(Concern, words=tuple(words[: tuning.OWN_WORDS]), mass=mass)
    concern.learn(message.words)
    _add_to_concern(step, concern, clause)


def _add_to_concern(step: Step, concern: Concern, clause: Clause) -> None:
    """Only the first mention in a sitting adds weight, so a trouble must return to become an intent."""
    message, sitting = utterance_of(step), enter_sitting(step)
    record_mention(step, concern, clause)
    concern.evidence = [*concern.evidence, step.logged.id][-limits.EVIDENCE_IDS :]
    concern.mentions = (*concern.mentions, content_words(clause.tokens)[: tuning.OWN_WORDS])[-KEPT_MENTIONS:]
    weight = min(1.0, max(each.acts.trouble for each in message.clauses) / tuning.FULL_TROUBLE_PROBABILITY)
    if sitting != concern.mass.sitting and weight >= tuning.LEAST_TROUBLE_WEIGHT:
        concern.mass = concern.mass.plus(weight, step.timestamp, sitting)
        concern.sittings += 1
    concern.outright = concern.outright or _is_outright(clause)
    # The first mention is the one most surely about this concern, since later ones were only matched.
    clarity = _clarity(clause) + (len(concern.evidence) == 1) * FIRST_MENTION_BONUS
    if clarity > concern.plainest[0]:
        concern.plainest = clarity, one_line(message.text_of(clause))
    density = round(concern.mass.value, 4)
    threshold = threshold_for(step, profile_of(step.space).concern_threshold, concern.words)
    step.save(concern)
    if density >= threshold and concern.outright:
        _crystallize(step, concern, density, threshold)


def _is_outright(clause: Clause) -> bool:
    """The network also finds trouble in anecdotes, so it must be very sure, or a word must confirm it."""
    probability = clause.acts.trouble
    worded = mentions_trouble(clause.tokens) or not REPEAT_WORDS.isdisjoint(clause.tokens)
    return probability >= (tuning.TROUBLE_PROBABILITY if worded else tuning.OUTRIGHT_PROBABILITY)


def _clarity(clause: Clause) -> float:
    named = min(len(content_words(clause.tokens)), CLEAR_WORDS) / CLEAR_WORDS
    return round((clause.acts.trouble + mentions_trouble(clause.tokens) / 2) * named, 4)


def _crystallize(step: Step, concern: Concern, density: float, threshold: float) -> None:
    step.remove(concern)
    since = concern.first_at.astimezone(step.zone)
    # A program's own line is a better title than one made from its most frequent words.
    mentions = () if isinstance(step.event, Activity) else concern.mentions
    intent = raise_intent(
        step,
        concern.evidence,
        concern.words,
        title=concern_title(mentions, concern.plainest[1]),
        kind="emergent",
        density=density,
        threshold=threshold,
        why=f"It has come up on {concern.sittings} occasions since {since:%Y-%m-%d}, and is not resolved.",
        around=concern.around,
        owners=concern.owners,
        last_speaker=concern.last_speaker,
        new_at=step.at,
    )
    save_intent(step, intent)
