"""Putting a correction in the place of wrong events in titles, profiles and summaries."""

from collections.abc import Collection

from nucleate.graph.history import record
from nucleate.graph.knowledge.retracting import WHY
from nucleate.graph.nodes.cluster import Cluster
from nucleate.graph.nodes.drawn import Drawn, heir_of
from nucleate.graph.nodes.entity import StoredEntity
from nucleate.graph.nodes.episode import StoredEpisode, StoredSaga, Summarised
from nucleate.graph.nodes.thread import LooseSittings, StoredThread
from nucleate.graph.quotes import Quotes
from nucleate.graph.step import Step
from nucleate.graph.topic import text_of, topic_of, words_of
from nucleate.graph.tuning import SAMPLE_WORDS
from nucleate.graph.upkeep.clusters import retitle
from nucleate.graph.upkeep.episodes import retitle_episode
from nucleate.language.lines import one_line
from nucleate.language.topic_titles import sample_of


def amend_drawn(step: Step, wrong: Collection[str]) -> None:
    """A scan, since corrections are rare and any node may quote an event."""
    loose = step.space.single(LooseSittings)
    for digest in loose.digests:
        digest.quotes = _amended(step, digest.quotes, wrong)
        step.save(loose)
    nodes = sorted(step.space.every(Drawn), key=lambda node: (isinstance(node, Summarised), node.id))
    retitled = {node.id for node in nodes if any(each in wrong for each in node.read_from)}
    for node in nodes:
        borrowed = isinstance(node, StoredEpisode) and not retitled.isdisjoint(node.subjects)
        sitting = node.sitting if isinstance(node, StoredThread) else None
        quoted = [each.event for each in node.quotes + (sitting.quotes if sitting else ())]
        if not any(each in wrong for each in (*quoted, *node.evidence, *node.read_from)) and not borrowed:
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
    if any(each in wrong for each in node.read_from):
        node.read_from = ()
        if not node.named:
            entity = heir_of(step.space, node.entity) if isinstance(node, StoredSaga) else None
            node.title = entity.title if isinstance(entity, Drawn) else one_line(text_of(step))
    if isinstance(node, Cluster):
        terms = topic.terms if (topic := topic_of(step)) else []
        right = sample_of(words_of(step), {term.word for term in terms}, SAMPLE_WORDS)
        node.samples = {
            event_id: right if event_id in wrong else each for event_id, each in node.samples.items()
        }
        node.words = () if right else node.words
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
