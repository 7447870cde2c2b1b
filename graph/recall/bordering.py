"""What borders a topic but has hardly been spoken of."""

from nucleate.graph.nodes.cluster import Cluster
from nucleate.graph.nodes.entity import StoredEntity
from nucleate.graph.recall.asking import Asking
from nucleate.graph.recall.question import Found, Question
from nucleate.graph.recall.spreading import Spot
from nucleate.graph.upkeep.reviewing import neighbours

EXPLORED_SIZE = 4
LEAST_COSINE = 0.15
NEIGHBOURS = 12


def bordering(asking: Asking, question: Question) -> list[Found]:
    """The small concepts and entities that activation reaches from the topic, or that are near it."""
    first = [each for each in asking.direct(question, "", everything=True) if each.agreeing]
    lit = asking.activate(first)
    found = {
        spot: Found(spot, each.activation, 0, each.path) for spot, each in lit.items() if not spot.is_event
    }
    on_topic = {each.spot for each in first}
    for each in list(found.values()):
        cluster = asking.space.get(Cluster, each.spot.id)
        if cluster and len(each.path) == 2 and each.path[0][0].is_event:
            on_topic.add(each.spot)
            for other, cosine in neighbours(asking.space, cluster, NEIGHBOURS):
                spot = Spot(other.id, False)
                if cosine >= LEAST_COSINE and spot not in found:
                    found[spot] = Found(spot, each.score * cosine, 0, (*each.path, (spot, None)))
    small = [
        each
        for each in found.values()
        if isinstance(node := asking.space.nodes[each.spot.id], Cluster | StoredEntity)
        and node.size < EXPLORED_SIZE
        and each.spot not in on_topic
        and not getattr(node, "speaks", False)
    ]
    return sorted(small, key=lambda each: (-each.score, each.spot))[: question.k]
