"""Raising an emergent intent: a trouble that nobody names as a task, but that keeps returning."""

from nucleate.graph.core.clock import DAY
from nucleate.graph.core.preferences import profile_of
from nucleate.graph.core.sittings import DecayingWeight, enter_sitting
from nucleate.graph.core.step import Step
from nucleate.graph.intents import tuning
from nucleate.graph.intents.lifecycle import raise_intent, threshold_for
from nucleate.graph.intents.matching import (
    REPEAT_WORDS,
    links_of,
    nudge_reply_of,
    record_mention,
    strongest_links,
)
from nucleate.graph.intents.nodes import Concern
from nucleate.graph.intents.open_items import CONCERNS
from nucleate.graph.intents.schedule import save_intent
from nucleate.graph.intents.utterance import Clause, utterance_of
from nucleate.language.embedding.word_bags import content_words
from nucleate.language.wording.lines import one_line
from nucleate.language.wording.troubles import concern_title, mentions_trouble, quoting_title
from nucleate.schemas import Activity, limits

KEPT_MENTIONS = 6
CLEAR_WORDS = 3
FIRST_MENTION_BONUS = 0.4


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
    if density >= threshold and concern.outright and (title := _title(step, concern)):
        _crystallize(step, concern, title, density, threshold)


def _is_outright(clause: Clause) -> bool:
    """The network also finds trouble in anecdotes, so it must be very sure, or a word must confirm it."""
    probability = clause.acts.trouble
    worded = mentions_trouble(clause.tokens) or not REPEAT_WORDS.isdisjoint(clause.tokens)
    return probability >= (tuning.TROUBLE_PROBABILITY if worded else tuning.OUTRIGHT_PROBABILITY)


def _clarity(clause: Clause) -> float:
    named = min(len(content_words(clause.tokens)), CLEAR_WORDS) / CLEAR_WORDS
    return round((clause.acts.trouble + mentions_trouble(clause.tokens) / 2) * named, 4)


def _title(step: Step, concern: Concern) -> str:
    # A program's own line is a better title than one made from its most frequent words.
    if isinstance(step.event, Activity):
        return quoting_title(concern.plainest[1])
    return concern_title(concern.mentions, concern.plainest[1])


def _crystallize(step: Step, concern: Concern, title: str, density: float, threshold: float) -> None:
    step.remove(concern)
    since = concern.first_at.astimezone(step.zone)
    intent = raise_intent(
        step,
        concern.evidence,
        concern.words,
        title=title,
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
