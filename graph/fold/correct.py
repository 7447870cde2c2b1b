"""A correction replaces wrong events in all that was built on them."""

from collections.abc import Collection

from nucleate.graph.fold.facts import since
from nucleate.graph.history import record
from nucleate.graph.knowledge import tuning
from nucleate.graph.knowledge.facts import note_fact, resolved, rivals_of, strike
from nucleate.graph.knowledge.holding import Holdings
from nucleate.graph.nodes.cluster import Cluster
from nucleate.graph.nodes.drawn import Drawn
from nucleate.graph.nodes.entity import StoredEntity
from nucleate.graph.nodes.episode import StoredEpisode, Summarised
from nucleate.graph.nodes.fact import StoredFact
from nucleate.graph.nodes.state import StoredCorrection
from nucleate.graph.nodes.thread import LooseSittings, StoredThread
from nucleate.graph.quotes import Quotes
from nucleate.graph.rules import Stage, rule
from nucleate.graph.step import Step
from nucleate.graph.topic import text_of, topic_of, words_of
from nucleate.graph.tuning import SAMPLE_WORDS
from nucleate.graph.upkeep.clusters import retitle
from nucleate.graph.upkeep.episodes import retitle_episode
from nucleate.language.claims import claims_in
from nucleate.language.lines import one_line
from nucleate.language.topic_titles import sample_of
from nucleate.schemas import Correct

WHY = "An event that it rested on was corrected."


@rule(Stage.FOLLOW, Correct)
def correct(step: Step) -> None:
    """The right fact holds from when the wrong one was thought to."""
    assert isinstance(step.event, Correct)
    claims = claims_in(text_of(step))[: tuning.CLAIMS_AN_EVENT]
    wrong = dict.fromkeys(each for each in step.event.replaces if each != step.logged.id)
    for claim in claims:
        right = resolved(step, claim)
        rivals = [each for each in rivals_of(step.space, right) if right.ends(each.predicate, each.object)]
        named = [each for each in rivals if not wrong.keys().isdisjoint(each.evidence)]
        false = named or [each for each in rivals if each.holds]
        start = min([since(step, claim), *(each.valid_from for each in false)])
        for fact in false:
            wrong |= dict.fromkeys(fact.evidence)
            strike(step, fact, [each.event for each in fact.sightings])
        note_fact(step, right, start)
    _strike_held(step, wrong, spare_facts=bool(claims))
    title = " ".join(step.event.text.split())
    note = StoredCorrection(
        id=step.new_id(StoredCorrection),
        title=title,
        replaces=(*wrong,),
        first_at=step.at,
        last_at=step.at,
        evidence=[],
    )
    step.cite(note.id, note.evidence)
    step.save(note)
    if wrong:
        _amend_drawn(step, wrong)


def _strike_held(step: Step, wrong: Collection[str], *, spare_facts: bool) -> None:
    """A correction that states facts says which were wrong, so a message's other facts stand."""
    index = step.space.index(Holdings)
    for node in {node.id: node for event_id in wrong for node in index.resting_on(event_id)}.values():
        if isinstance(node, StoredFact):
            if not spare_facts and node.sightings and node.id in step.space.nodes:
                strike(step, node, wrong)
        elif all(each in wrong for each in node.evidence):
            node.status = "corrected"
            step.save(node)
            record(step, node.id, "completion", "corrected", WHY)


def _amend_drawn(step: Step, wrong: Collection[str]) -> None:
    """A scan, since corrections are rare and any node may quote an event."""
    loose = step.space.single(LooseSittings)
    for digest in loose.digests:
        digest.quotes = _amended(step, digest.quotes, wrong)
        step.save(loose)
    nodes = sorted(step.space.every(Drawn), key=lambda node: (isinstance(node, Summarised), node.id))
    for node in nodes:
        sitting = node.sitting if isinstance(node, StoredThread) else None
        quoted = [each.event for each in node.quotes + (sitting.quotes if sitting else ())]
        if not any(each in wrong for each in (*quoted, *node.evidence)):
            continue
        if sitting:
            sitting.quotes = _amended(step, sitting.quotes, wrong)
        _amend(step, node, wrong)
        step.save(node)
        record(step, node.id, "completion", "corrected", WHY)


def _amend(step: Step, node: Drawn, wrong: Collection[str]) -> None:
    if isinstance(node, StoredEntity) and step.logged.id not in node.evidence:
        node.quotes = tuple(each for each in node.quotes if each.event not in wrong)
        if not node.speaks and not node.merged_into:
            node.size = max(0, node.size - sum(each in wrong for each in node.evidence))
            node.status = node.status if node.size else "seed"
        return
    node.quotes = _amended(step, node.quotes, wrong)
    if isinstance(node, Cluster) and (topic := topic_of(step)):
        right = sample_of(words_of(step), {term.word for term in topic.terms}, SAMPLE_WORDS)
        node.samples = {
            event_id: right if event_id in wrong else each for event_id, each in node.samples.items()
        }
        node.words = ()
        retitle(step, node)
    if isinstance(node, Summarised):
        node.abstract = ""
    if isinstance(node, StoredEpisode):
        retitle_episode(step.space, node)


def _amended(step: Step, quotes: Quotes, wrong: Collection[str]) -> Quotes:
    """The first wrong quote gives its place to the correction, and any others go."""
    speaker = one_line(getattr(step.event, "speaker", None) or "")
    text = one_line(text_of(step))
    amended = [
        each._replace(event=step.logged.id, speaker=speaker, text=text) if each.event in wrong else each
        for each in quotes
    ]
    return tuple({each.event: each for each in reversed(amended)}.values())[::-1]
