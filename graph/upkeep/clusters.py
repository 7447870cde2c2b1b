"""Founding a cluster, giving it a place among the live ones, and naming it."""

from nucleate.graph import tuning
from nucleate.graph.density import Mass
from nucleate.graph.live_clusters import LiveClusters
from nucleate.graph.nodes.cluster import Cluster
from nucleate.graph.ordered import Ordered
from nucleate.graph.preferences import profile_of
from nucleate.graph.sitting import sitting_of
from nucleate.graph.space import Index
from nucleate.graph.step import Step
from nucleate.graph.topic import Topic
from nucleate.graph.upkeep.names import Names
from nucleate.language.opposites import opposed
from nucleate.language.topic_titles import name_topic
from nucleate.language.vectors import cosine

SHELVED_BY_WORD = 4
RETITLE_EVERY = 4


class Shelf(Index[Cluster]):
    """The concepts that have left the live set, by their heaviest word."""

    of = Cluster

    def __init__(self) -> None:
        self.by_word: dict[str, Ordered] = {}
        self._words: dict[str, str] = {}

    def put(self, node: Cluster) -> None:
        self.drop(node)
        if node.slot is None and node.status == "active" and node.words:
            self._words[node.id] = node.words[0]
            self.by_word.setdefault(node.words[0], Ordered()).place(node.id, node.mass.as_of)

    def drop(self, node: Cluster) -> None:
        if word := self._words.pop(node.id, None):
            self.by_word[word].place(node.id, None)


def home_for(step: Step, topic: Topic, near: list[tuple[Cluster, float]]) -> Cluster:
    """The closest live cluster that is close enough, else such a concept from the shelf, else a new one."""
    words = [term.word for term in topic.terms]
    for cluster, closeness in near:
        if closeness >= tuning.JOIN_COSINE and not opposed(cluster.words, words):
            return cluster
    shelf = step.space.index(Shelf).by_word
    for node_id in [each for word in words if word in shelf for each in shelf[word].last(SHELVED_BY_WORD)]:
        shelved = step.space.get(Cluster, node_id)
        if shelved and cosine(shelved.centroid, topic.vector) >= tuning.JOIN_COSINE:
            shelved.slot = free_slot(step)
            return shelved
    return found_cluster(step)


def found_cluster(step: Step) -> Cluster:
    profile = profile_of(step.space)
    return Cluster(
        threshold=profile.concept_threshold,
        mass=Mass(half_life=profile.half_life_days * tuning.DAY),
        id=step.new_id(Cluster),
        slot=free_slot(step),
        first_at=step.at,
        last_at=step.at,
        evidence=[],
        samples={},
    )


def free_slot(step: Step) -> int:
    """Make room if need be. A cluster that never crystallized keeps only its title and its members."""
    live = step.space.index(LiveClusters)
    slot = live.next_slot()
    if lightest := live.by_slot.get(slot):
        lightest.slot, lightest.samples, lightest.stirred = None, {}, False
        if lightest.status == "forming":
            lightest.total, lightest.words, lightest.quotes = b"", (), ()
        step.save(lightest)
    return slot


def join(step: Step, cluster: Cluster, topic: Topic, sample: str) -> None:
    """Add the event's weight, direction and words to a cluster. The caller saves it."""
    cluster.size += 1
    cluster.stirred = True
    cluster.span(step.at)
    cluster.mass = cluster.mass.plus(topic.weight, step.seconds, sitting_of(step))
    cluster.add_vectors(topic.vector)
    cluster.samples[step.logged.id] = sample
    if len(cluster.samples) > tuning.SAMPLES:
        del cluster.samples[next(iter(cluster.samples))]
    if cluster.size < RETITLE_EVERY or cluster.size % RETITLE_EVERY == 0:
        retitle(step, cluster)
    step.cite(cluster.id, cluster.evidence)


def retitle(step: Step, cluster: Cluster) -> None:
    """Known names keep their own spelling."""
    phrases, words = name_topic(cluster.samples.values(), cluster.words)
    cluster.words = words or cluster.words
    if phrases and not (cluster.named or cluster.read_from):
        known = step.space.index(Names).by_key
        spelled = (
            entity.title
            if (entity := known.get(each)) and entity.kind != "interest" and entity.title.lower() == each
            else each
            for each in phrases
        )
        title = " and ".join(spelled)
        cluster.title = title[0].upper() + title[1:]
