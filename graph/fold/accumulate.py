"""Accumulation: each event joins the nearest cluster, or founds one."""

from nucleate.graph import tuning
from nucleate.graph.intents.echoes import is_echo
from nucleate.graph.live_clusters import LiveClusters
from nucleate.graph.nodes.cluster import Cluster
from nucleate.graph.preferences import profile_of
from nucleate.graph.quotes import best_of, quote_of, quote_on
from nucleate.graph.rules import Stage, rule
from nucleate.graph.step import Step, once_a_step
from nucleate.graph.topic import TOPICAL, emotion_of, topic_of, words_of
from nucleate.graph.upkeep.clusters import home_for, join
from nucleate.language.topic_titles import sample_of


@once_a_step
def neighbours_of(step: Step) -> list[tuple[Cluster, float]]:
    """The two clusters that were closest to the event before it joined one, with their cosines."""
    topic = None if is_echo(step) else topic_of(step)
    return step.space.index(LiveClusters).nearest(topic.vector, 2) if topic else []


@once_a_step
def cluster_of(step: Step) -> Cluster | None:
    """The cluster that the event belongs to."""
    topic = None if is_echo(step) else topic_of(step)
    return home_for(step, topic, neighbours_of(step)) if topic else None


@rule(Stage.CLUSTER, *TOPICAL)
def accumulate(step: Step) -> None:
    """Strong feeling slows the cluster's decay."""
    topic, cluster = topic_of(step), cluster_of(step)
    if topic is None or cluster is None:
        return
    join(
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
        cluster.quotes = best_of(kept, [quote.raised(step.seconds / tuning.QUOTE_SPAN)], 1)
