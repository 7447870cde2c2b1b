"""A message such as "X because Y" adds a CAUSES edge from the cluster of Y to the cluster of X."""

import re

from nucleate.graph.concepts.cluster import Cluster
from nucleate.graph.concepts.clustering import LiveClusters, add_member, choose_cluster, cluster_of, retitle
from nucleate.graph.concepts.tuning import JOIN_COSINE, SAMPLE_WORDS
from nucleate.graph.core.derived import connect
from nucleate.graph.core.step import Step
from nucleate.graph.core.topic import Topic, text_of, topic_in, words_of
from nucleate.graph.intents.nodes import StoredIntent
from nucleate.language.embedding.vectors import cosine
from nucleate.language.lexicon import PHRASES
from nucleate.language.text import SentenceEnd, split_sentences, split_words
from nucleate.language.wording.topic_titles import sample_of
from nucleate.schemas import EdgeType

CUES = frozenset(
    ("because", "cos", "cuz", "due", "owing", "caused", "causes", "result", "led", "why", "therefore")
)
DENIAL = re.compile(r"\b(?:not|isn't|wasn't|maybe|perhaps|if)\s*$", re.IGNORECASE)


def link_cause(step: Step) -> None:
    """The event's own cluster stands for the side nearer to it. The other side finds or creates another."""
    text, own = text_of(step), cluster_of(step)
    if (
        own is None
        or (CUES.isdisjoint(words_of(step)) and ", so " not in text)
        or not (sides := _cause_and_effect(text))
    ):
        return
    cause, effect = (topic_in(step, words) for words in sides)
    if cause is None or effect is None:
        return
    own_is_cause = cosine(own.centroid, cause.vector) > cosine(own.centroid, effect.vector)
    other = _other_cluster(step, own, *((effect, sides[1]) if own_is_cause else (cause, sides[0])))
    if own.size == 1 and own.samples and other is not own:
        own.samples[step.logged.id] = _sample(*((cause, sides[0]) if own_is_cause else (effect, sides[1])))
        own.words = ()
        retitle(step, own)
        step.save(own)
    source, target = (own, other) if own_is_cause else (other, own)
    connect(step, source, EdgeType.CAUSES, target, "A message gave one as the cause of the other.")
    for intent in step.saved(StoredIntent):
        if step.announced("intent.crystallized", intent):
            step.link(source.id, EdgeType.CAUSES, intent.id)


def _cause_and_effect(text: str) -> tuple[list[str], list[str]] | None:
    """The words of the first cause that is stated, and of its effect."""
    if (found := PHRASES["cause"].search(text)) is None:
        return None
    before = split_sentences(text[: found.start()], SentenceEnd.ANY_MARK)[-1]
    after = split_sentences(text[found.end() :], SentenceEnd.ANY_MARK)[0]
    if DENIAL.search(before[-12:]) or "?" in after:
        return None
    first, second = split_words(before), split_words(after)
    return (second, first) if found["reason"] else (first, second)


def _sample(topic: Topic, words: list[str]) -> str:
    return sample_of(words, {term.word for term in topic.terms}, SAMPLE_WORDS)


def _other_cluster(step: Step, own: Cluster, topic: Topic, words: list[str]) -> Cluster:
    near = step.space.index(LiveClusters).nearest(topic.vector, 2)
    if own.size > 1 and near and near[0][0] is own and near[0][1] >= JOIN_COSINE:
        return own
    cluster = choose_cluster(step, topic, [each for each in near if each[0] is not own])
    if not cluster.size:
        add_member(step, cluster, topic, _sample(topic, words))
    step.save(cluster)
    return cluster
