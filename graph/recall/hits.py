"""What was found, as readers see it."""

from nucleate.graph.concepts.cluster import Cluster
from nucleate.graph.concepts.clustering import neighbours
from nucleate.graph.entities.entity import StoredEntity
from nucleate.graph.facts.nodes import Assertion, Assertions
from nucleate.graph.recall.activation import Vertex, evidence_of
from nucleate.graph.recall.retrieval import Question, Retrieval, ScoredVertex, correction_of
from nucleate.language.wording.lines import one_line
from nucleate.schemas import Hit, Hop
from nucleate.schemas.results.recall import Use

USES: tuple[Use, ...] = ("associate-only", "cautious", "cite")

EXPLORED_SIZE = 4
LEAST_COSINE = 0.15
NEIGHBOURS = 12


def hit_of(asking: Retrieval, found: ScoredVertex) -> Hit:
    spot, (kind, text) = found.spot, _described(asking, found.spot)
    path = [
        Hop(id=each.id, type=described[0], text=one_line(described[1]), edge=edge)
        for each, edge in found.path
        if (described := _described(asking, each))
    ]
    common = {"id": spot.id, "type": kind, "text": text, "score": round(found.score, 4), "path": path}
    if spot.is_event:
        said = asking.events.documents[spot.id]
        own = {"at": said.at, "evidence": [spot.id], "speaker": said.speaker, "thread": said.thread or None}
    else:
        node = asking.space.nodes[spot.id]
        own = {"at": getattr(node, "last_at", asking.now), "evidence": evidence_of(node)}
    return Hit.model_validate(common | own | _use(asking, found))


def _use(asking: Retrieval, found: ScoredVertex) -> dict[str, object]:
    """What has since ended calls for caution. What was never true is only there to be recognized."""
    spot, holdings = found.spot, asking.space.index(Assertions)
    nodes = holdings.citing(spot.id) if spot.is_event else [asking.space.nodes[spot.id]]
    if correction := correction_of(asking.space, spot):
        return {"use": USES[0], "corrected_by": correction}
    contradicted = any(isinstance(node, Assertion) and node.contradicted for node in nodes)
    return {"use": USES[min(found.agreeing, 2 - contradicted)]}


def _described(asking: Retrieval, spot: Vertex) -> tuple[str, str]:
    if spot.is_event:
        return "event", said.text if (said := asking.events.documents.get(spot.id)) else ""
    node = asking.space.nodes[spot.id]
    return node.type, node.caption or getattr(node, "title", "")


def adjacent_nodes(asking: Retrieval, question: Question) -> list[ScoredVertex]:
    """The small concepts and entities that activation reaches from the topic, or that are near it."""
    first = [each for each in asking.direct(question, "", everything=True) if each.agreeing]
    lit = asking.activate(first)
    found = {
        spot: ScoredVertex(spot, each.activation, 0, each.path)
        for spot, each in lit.items()
        if not spot.is_event
    }
    on_topic = {each.spot for each in first}
    for each in list(found.values()):
        cluster = asking.space.get(Cluster, each.spot.id)
        if cluster and len(each.path) == 2 and each.path[0][0].is_event:
            on_topic.add(each.spot)
            for other, cosine in neighbours(asking.space, cluster, NEIGHBOURS):
                spot = Vertex(other.id, False)
                if cosine >= LEAST_COSINE and spot not in found:
                    found[spot] = ScoredVertex(spot, each.score * cosine, 0, (*each.path, (spot, None)))
    small = [
        each
        for each in found.values()
        if isinstance(node := asking.space.nodes[each.spot.id], Cluster | StoredEntity)
        and node.size < EXPLORED_SIZE
        and each.spot not in on_topic
        and not getattr(node, "speaks", False)
    ]
    return sorted(small, key=lambda each: (-each.score, each.spot))[: question.k]
