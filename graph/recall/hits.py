"""What was found, as readers see it."""

from nucleate.graph.knowledge.holding import Holdings
from nucleate.graph.nodes.held import Held
from nucleate.graph.recall.asking import Asking
from nucleate.graph.recall.corrections import correction_of
from nucleate.graph.recall.question import Found
from nucleate.graph.recall.spreading import Spot
from nucleate.graph.recall.web import evidence_of
from nucleate.language.lines import one_line
from nucleate.schemas import Hit, Hop
from nucleate.schemas.recall import Use

USES: tuple[Use, ...] = ("associate-only", "cautious", "cite")


def hit_of(asking: Asking, found: Found) -> Hit:
    spot, (kind, text) = found.spot, _described(asking, found.spot)
    path = [
        Hop(id=each.id, type=described[0], text=one_line(described[1]), edge=edge)
        for each, edge in found.path
        if (described := _described(asking, each))
    ]
    common = {"id": spot.id, "type": kind, "text": text, "score": round(found.score, 4), "path": path}
    if spot.is_event:
        said = asking.transcript.documents[spot.id]
        own = {"at": said.at, "evidence": [spot.id], "speaker": said.speaker, "thread": said.thread or None}
    else:
        node = asking.space.nodes[spot.id]
        own = {"at": getattr(node, "last_at", asking.now), "evidence": evidence_of(node)}
    return Hit.model_validate(common | own | _use(asking, found))


def _use(asking: Asking, found: Found) -> dict[str, object]:
    """What has since ended calls for caution. What was never true is only there to be recognized."""
    spot, holdings = found.spot, asking.space.index(Holdings)
    nodes = holdings.resting_on(spot.id) if spot.is_event else [asking.space.nodes[spot.id]]
    if correction := correction_of(asking.space, spot):
        return {"use": USES[0], "corrected_by": correction}
    contradicted = any(isinstance(node, Held) and node.contradicted for node in nodes)
    return {"use": USES[min(found.agreeing, 2 - contradicted)]}


def _described(asking: Asking, spot: Spot) -> tuple[str, str]:
    if spot.is_event:
        return "event", said.text if (said := asking.transcript.documents.get(spot.id)) else ""
    node = asking.space.nodes[spot.id]
    return node.type, node.caption or getattr(node, "title", "")
