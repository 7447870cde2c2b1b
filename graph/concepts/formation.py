"""Each event joins a cluster, and a cluster that grows dense enough crystallizes into a concept."""

from nucleate.graph.concepts import tuning
from nucleate.graph.concepts.cluster import Cluster
from nucleate.graph.concepts.clustering import (
    Assignment,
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
from nucleate.graph.core.quotes import QUOTE_SPAN, best_of, quote_of, quote_on
from nucleate.graph.core.step import Step
from nucleate.graph.core.topic import emotion_of, topic_of, words_of
from nucleate.language.wording.topic_titles import sample_of
from nucleate.schemas import EdgeType


def assign_cluster(step: Step) -> None:
    """Choose the event's cluster. That may found one, and evict another to make room."""
    if not step.is_echo and (topic := topic_of(step)):
        neighbours = step.space.index(LiveClusters).nearest(topic.vector, 2)
        step.cache[Assignment] = Assignment(choose_cluster(step, topic, neighbours), neighbours)


def accumulate(step: Step) -> None:
    """Strong feeling slows the cluster's decay."""
    topic, cluster = topic_of(step), cluster_of(step)
    if topic is None or cluster is None:
        return
    add_member(
        step,
        cluster,
        topic,
        sample_of(words_of(step), {term.word for term in topic.terms}, tuning.SAMPLE_WORDS),
    )
    profile = profile_of(step.space)
    cluster.feel(max(emotion_of(step), cluster.emotion * tuning.EMOTION_KEPT), profile.half_life_days)
    if cluster.status == "forming":
        cluster.threshold = profile.concept_threshold
    if cluster.words and cluster.words[0] in words_of(step):
        _quote(step, cluster, cluster.words[0])
    step.save(cluster)


def _quote(step: Step, cluster: Cluster, subject: str) -> None:
    """A message may be on several things, so only a sentence with the heaviest word stands for a cluster."""
    quote = quote_of(step)
    if quote := quote if quote and subject in quote.text.lower() else quote_on(step, subject):
        kept = tuple([each for each in cluster.quotes if subject in each.text.lower()])
        cluster.quotes = best_of(kept, [quote.raised(step.timestamp / QUOTE_SPAN)], 1)


def crystallize(step: Step) -> None:
    """Turn a cluster into a concept the first time that its density reaches the threshold.

    Density is taken at the cluster's own latest event, so that history imported into a space that
    is further along condenses as it would have at the time.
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
    ends = [
        cluster
        for cluster, cosine in neighbours_of(step)
        if cosine >= tuning.RELATED_COSINE and cluster.status == "active"
    ]
    if len(ends) == 2:
        connect(step, ends[0], EdgeType.RELATED_TO, ends[1], "One event spoke of both.")
