"""Emergent intents: a trouble that keeps returning, and that nobody names as a task."""

from nucleate.graph.core.clock import DAY
from nucleate.graph.core.preferences import profile_of
from nucleate.graph.core.sittings import DecayingWeight, enter_sitting
from nucleate.graph.core.step import Step
from nucleate.graph.intents import tuning
from nucleate.graph.intents.intent import Concern
from nucleate.graph.intents.lifecycle import raise_intent
from nucleate.graph.intents.links import links_of, mention, strongest
from nucleate.graph.intents.nudge_replies import nudge_reply_of
from nucleate.graph.intents.open_items import Concerns
from nucleate.graph.intents.pairing import REPEATS
from nucleate.graph.intents.schedule import keep
from nucleate.graph.intents.thresholds import threshold_for
from nucleate.graph.intents.utterance import utterance_of
from nucleate.language.embedding.word_bags import content_words
from nucleate.language.reader.acts import Clause
from nucleate.language.wording.lines import one_line
from nucleate.language.wording.troubles import concern_title, mentions_trouble
from nucleate.schemas import Activity, limits

KEPT_MENTIONS = 6
PLAIN_WORDS = 3
FOUNDER_BONUS = 0.4


def gather_troubles(step: Step) -> None:
    """Add each sign of trouble to its concern, or found one. A concern that is over is dropped."""
    said, bearings = utterance_of(step), links_of(step)
    if said.role == "assistant" or nudge_reply_of(step):
        return
    for bearing in strongest(bearings).values():
        if isinstance(concern := bearing.matter, Concern):
            if bearing.act in ("done", "cancel"):
                step.remove(concern)
            else:
                _add(step, concern, bearing.clause)
    worst = max(said.clauses, key=lambda clause: clause.acts.trouble, default=None)
    if worst is None or worst.acts.trouble < tuning.TROUBLE_CHANCE:
        return
    if not any(abs(each.clause.number - worst.number) <= 1 for each in bearings) and said.words:
        _found(step, worst)


def _found(step: Step, clause: Clause) -> None:
    said, live = utterance_of(step), step.space.index(Concerns).pairs
    if len(live) >= tuning.LIVE_CONCERNS:
        step.remove(step.space.nodes[live[0][1]])
    words = [word for word in content_words(clause.tokens) if word in said.words] or said.words
    concern = Concern(
        id=step.new_id(Concern),
        words=tuple(words[: tuning.OWN_WORDS]),
        evidence=[],
        mass=DecayingWeight(half_life=profile_of(step.space).concern_half_life_days * DAY),
        first_at=step.at,
        last_at=step.at,
    )
    concern.learn(said.words)
    _add(step, concern, clause)


def _add(step: Step, concern: Concern, clause: Clause) -> None:
    """Only the first mention in a sitting adds weight: it is returning that makes a concern."""
    said, sitting = utterance_of(step), enter_sitting(step)
    mention(step, concern, clause)
    concern.evidence = [*concern.evidence, step.logged.id][-limits.EVIDENCE_IDS :]
    concern.mentions = (*concern.mentions, content_words(clause.tokens)[: tuning.OWN_WORDS])[-KEPT_MENTIONS:]
    weight = min(1.0, max(each.acts.trouble for each in said.clauses) / tuning.FULL_TROUBLE_CHANCE)
    if sitting != concern.mass.sitting and weight >= tuning.LEAST_TROUBLE_WEIGHT:
        concern.mass = concern.mass.plus(weight, step.timestamp, sitting)
        concern.sittings += 1
    concern.outright = concern.outright or _is_outright(clause)
    # What founded it says most surely what it is about.
    plainness = _plainness(clause) + (len(concern.evidence) == 1) * FOUNDER_BONUS
    if plainness > concern.plainest[0]:
        concern.plainest = plainness, one_line(said.text_of(clause))
    density = round(concern.mass.value, 4)
    threshold = threshold_for(step, profile_of(step.space).concern_threshold, concern.words)
    step.save(concern)
    if density >= threshold and concern.outright:
        _crystallize(step, concern, density, threshold)


def _is_outright(clause: Clause) -> bool:
    """The network also hears trouble in anecdotes, so it needs either certainty or a word to agree."""
    chance = clause.acts.trouble
    worded = mentions_trouble(clause.tokens) or not REPEATS.isdisjoint(clause.tokens)
    return chance >= (tuning.TROUBLE_CHANCE if worded else tuning.OUTRIGHT_CHANCE)


def _plainness(clause: Clause) -> float:
    named = min(len(content_words(clause.tokens)), PLAIN_WORDS) / PLAIN_WORDS
    return round((clause.acts.trouble + mentions_trouble(clause.tokens) / 2) * named, 4)


def _crystallize(step: Step, concern: Concern, density: float, threshold: float) -> None:
    step.remove(concern)
    since = concern.first_at.astimezone(step.zone)
    # A program's own line says more than any two of its words.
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
    keep(step, intent)
