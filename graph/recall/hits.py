"""Turning scored events and nodes into the hits that the API returns."""

from nucleate.graph.concepts.cluster import Cluster
from nucleate.graph.concepts.clustering import neighbours
from nucleate.graph.entities.entity import StoredEntity
from nucleate.graph.facts.nodes import ASSERTIONS_BY_EVIDENCE, Assertion
from nucleate.graph.recall.activation import ScoredVertex, Vertex, evidence_of
from nucleate.graph.recall.retrieval import Question, Retrieval, correction_of
from nucleate.language.wording.lines import one_line
from nucleate.schemas import Hit, Hop
from nucleate.schemas.results.recall import Use

USES: tuple[Use, ...] = ("associate-only", "cautious", "cite")
"""How far a hit can be trusted, by the number of channels that matched it."""

WELL_KNOWN_SIZE = 4
LEAST_COSINE = 0.15
NEIGHBOURS = 12


def hit_of(retrieval: Retrieval, found: ScoredVertex) -> Hit:
    vertex, path = found.vertex, []
    for each, edge in found.path:
        kind, text = _type_and_text(retrieval, each)
        path.append(Hop(id=each.id, type=kind, text=one_line(text), edge=edge))
    kind, text = _type_and_text(retrieval, vertex)
    common = {"id": vertex.id, "type": kind, "text": text, "score": round(found.score, 4), "path": path}
    if vertex.is_event:
        event = retrieval.events.documents[vertex.id]
        own = {
            "at": event.at,
            "evidence": [vertex.id],
            "speaker": event.speaker,
            "forwarded_from": event.forwarded_from,
            "thread": event.thread or None,
        }
    else:
        node = retrieval.space.nodes[vertex.id]
        own = {"at": getattr(node, "last_at", retrieval.now), "evidence": evidence_of(node)}
    return Hit.model_validate(common | own | _use(retrieval, found))


def _use(retrieval: Retrieval, found: ScoredVertex) -> dict[str, object]:
    """A contradicted hit is at best "cautious". A corrected one was never true, so it is "associate-only"."""
    vertex, assertions = found.vertex, retrieval.space.index(ASSERTIONS_BY_EVIDENCE)
    nodes = assertions.having(vertex.id) if vertex.is_event else [retrieval.space.nodes[vertex.id]]
    if correction := correction_of(retrieval.space, vertex):
        return {"use": USES[0], "corrected_by": correction}
    contradicted = any(isinstance(node, Assertion) and node.contradicted for node in nodes)
    return {"use": USES[min(found.channels_matched, 2 - contradicted)]}


def _type_and_text(retrieval: Retrieval, vertex: Vertex) -> tuple[str, str]:
    if vertex.is_event:
        return "event", document.text if (document := retrieval.events.documents.get(vertex.id)) else ""
    node = retrieval.space.nodes[vertex.id]
    return node.type, node.caption or getattr(node, "title", "")


def adjacent_nodes(retrieval: Retrieval, question: Question) -> list[ScoredVertex]:
    """Return the little-mentioned concepts and entities that are near a topic but are not the topic."""
    first = [each for each in retrieval.direct(question, "", all_kinds=True) if each.channels_matched]
    found = {vertex: each for vertex, each in retrieval.activate(first).items() if not vertex.is_event}
    on_topic = {each.vertex for each in first}
    for each in list(found.values()):
        cluster = retrieval.space.get(Cluster, each.vertex.id)
        if cluster and len(each.path) == 2 and each.path[0][0].is_event:
            on_topic.add(each.vertex)
            for other, cosine in neighbours(retrieval.space, cluster, NEIGHBOURS):
                vertex = Vertex(other.id, False)
                if cosine >= LEAST_COSINE and vertex not in found:
                    found[vertex] = ScoredVertex(vertex, each.score * cosine, 0, (*each.path, (vertex, None)))
    small = [
        each
        for each in found.values()
        if isinstance(node := retrieval.space.nodes[each.vertex.id], Cluster | StoredEntity)
        and node.size < WELL_KNOWN_SIZE
        and each.vertex not in on_topic
        and not getattr(node, "speaks", False)
    ]
    return sorted(small, key=lambda each: (-each.score, each.vertex))[: question.k]
