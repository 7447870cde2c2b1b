"""Each event joins a cluster, and a cluster that grows dense enough crystallizes into a concept."""

from nucleate.graph.concepts import tuning
from nucleate.graph.concepts.cluster import Cluster
from nucleate.graph.concepts.clustering import (
    LiveClusters,
    add_member,
    choose_cluster,
    cluster_of,
    neighbours_of,
    retitle,
)
from nucleate.graph.core.derived import connect
from nucleate.graph.core.history import record
from nucleate.graph.core.preferences import profile_of
from nucleate.graph.core.quotes import best_of, quote_about
from nucleate.graph.core.step import Step
from nucleate.graph.core.topic import emotion_of, topic_of, words_of
from nucleate.language.wording.topic_titles import sample_of
from nucleate.schemas import EdgeType


def assign_cluster(step: Step) -> None:
    """Choose the event's cluster. That may create a cluster, and evict another to make room."""
    if not step.is_echo and (topic := topic_of(step)):
        near = step.cache[neighbours_of] = step.space.index(LiveClusters).nearest(topic.vector, 2)
        step.cache[cluster_of] = choose_cluster(step, topic, near)


def accumulate(step: Step) -> None:
    """Add the event to its cluster, which raises the cluster's density."""
    topic, cluster = topic_of(step), cluster_of(step)
    if topic is None or cluster is None:
        return
    sample = sample_of(words_of(step), {term.word for term in topic.terms}, tuning.SAMPLE_WORDS)
    add_member(step, cluster, topic, sample)
    profile = profile_of(step.space)
    cluster.set_emotion(max(emotion_of(step), cluster.emotion * tuning.EMOTION_KEPT), profile.half_life_days)
    if cluster.status == "forming":
        cluster.threshold = profile.concept_threshold
    if cluster.words and cluster.words[0] in words_of(step):
        _update_quote(step, cluster, cluster.words[0])
    step.save(cluster)


def _update_quote(step: Step, cluster: Cluster, keyword: str) -> None:
    """A message may be about several things, so only a sentence with the keyword stands for the cluster."""
    if quote := quote_about(step, [keyword]):
        kept = tuple([each for each in cluster.quotes if keyword in each.text.lower()])
        cluster.quotes = best_of(kept, [quote], 1)


def crystallize(step: Step) -> None:
    """Turn a cluster into a concept the first time that its density reaches the threshold.

    The density is measured at the cluster's latest event, and not at the space's time. So old history that is
    imported later forms the concepts that it would have formed at the time.
    """
    cluster = cluster_of(step)
    if cluster is None or cluster.status != "forming":
        return
    density = cluster.density(cluster.mass.as_of)
    if density >= cluster.threshold:
        cluster.status, cluster.crystallized_at = "active", step.at
        cluster.why = f"{cluster.size} related events since {cluster.first_at:%Y-%m-%d} grew dense enough."
        retitle(step, cluster)
        step.save(cluster)
        record(step, cluster.id, "accumulation", "crystallized", cluster.why)
        measured = {"density": round(density, 4), "threshold": cluster.threshold}
        step.announce("concept.crystallized", cluster, cluster.why, **measured)


def relate(step: Step) -> None:
    """Link two concepts when one event is close to both."""
    ends = [
        cluster
        for cluster, cosine in neighbours_of(step)
        if cosine >= tuning.RELATED_COSINE and cluster.status == "active"
    ]
    if len(ends) == 2:
        connect(step, ends[0], EdgeType.RELATED_TO, ends[1], "One event spoke of both.")
