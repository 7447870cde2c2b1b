"""Recall of what has been put right."""

from nucleate.graph.knowledge.holding import Holdings
from nucleate.graph.nodes.state import StoredCorrection
from nucleate.graph.recall import tuning
from nucleate.graph.recall.question import Found
from nucleate.graph.recall.spreading import Spot
from nucleate.graph.recall.transcript import Transcript
from nucleate.graph.recall.web import evidence_of
from nucleate.graph.space import Space


def correction_of(space: Space, spot: Spot) -> str | None:
    """The event that puts an event right, or a node that rested on wrong ones."""
    holdings = space.index(Holdings)
    if not holdings.corrections:
        return None
    if spot.is_event:
        wrong = [spot.id]
    else:
        node = space.nodes[spot.id]
        wrong = evidence_of(node) if getattr(node, "status", "") == "corrected" else []
    correction = next(filter(None, map(holdings.correction_of, wrong)), None)
    return "".join(correction.evidence[:1]) if correction else None


def corrections_first(space: Space, transcript: Transcript, found: list[Found]) -> list[Found]:
    """A correction comes first when it, or what it replaces, matches by itself."""
    if not space.index(Holdings).holding[StoredCorrection].pairs:
        return found
    first: dict[Spot, Found] = {}
    for each in found:
        own = each.spot.is_event and transcript.documents[each.spot.id].kind == "correct"
        right = correction_of(space, each.spot) or (each.spot.id if own else None)
        if right and each.agreeing and each.score >= tuning.CORRECTED_SHARE * found[0].score:
            first.setdefault(Spot(right, True), Found(Spot(right, True), found[0].score, 2, each.path))
    return [*first.values(), *(each for each in found if each.spot not in first)]
