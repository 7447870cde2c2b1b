"""Spreading activation along typed edges."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

from nucleate.graph.recall import tuning
from nucleate.schemas import EdgeType


class Spot(NamedTuple):
    """An event, by the producer's id, or a node. A producer's id may look like a node's."""

    id: str
    is_event: bool


class Link(NamedTuple):
    to: Spot
    edge: EdgeType
    weight: float


class Lit(NamedTuple):
    activation: float
    path: tuple[tuple[Spot, EdgeType | None], ...]


Links = Callable[[Collection[Spot]], Mapping[Spot, Iterable[Link]]]


def spread(seeds: Mapping[Spot, float], links_of: Links) -> dict[Spot, Lit]:
    """What the seeds reach, with the strongest way to each. A seed is there only if another reaches it."""
    frontier = {spot: Lit(score, ((spot, None),)) for spot, score in seeds.items()}
    reached: dict[Spot, Lit] = {}
    fired = set(frontier)
    for _ in range(tuning.HOPS):
        arriving = _inhibited(_passed_on(frontier, links_of(frontier)))
        reached = arriving | reached
        ranked = [spot for spot in arriving if spot not in fired][: tuning.WINNERS]
        frontier = {spot: arriving[spot] for spot in ranked}
        fired.update(ranked)
    return reached


def _passed_on(frontier: Mapping[Spot, Lit], links: Mapping[Spot, Iterable[Link]]) -> dict[Spot, Lit]:
    """Ways that meet add up, with diminishing returns."""
    sums: dict[Spot, float] = {}
    strongest: dict[Spot, Lit] = {}
    for spot, lit in frontier.items():
        behind = {each for each, _ in lit.path}
        onward = sorted(link for link in links.get(spot, ()) if link.to not in behind)
        for link in onward:
            passed = lit.activation * link.weight * tuning.HOP_DECAY / len(onward) ** tuning.FAN_EXPONENT
            sums[link.to] = sums.get(link.to, 0.0) + passed**3
            if link.to not in strongest or passed > strongest[link.to].activation:
                strongest[link.to] = Lit(passed, (*lit.path, (link.to, link.edge)))
    return {spot: Lit(min(1.0, sums[spot] ** (1 / 3)), lit.path) for spot, lit in strongest.items()}


def _inhibited(arriving: dict[Spot, Lit]) -> dict[Spot, Lit]:
    """Strongest first, and without those that the strongest have silenced."""
    top = max((lit.activation for lit in arriving.values()), default=0.0)
    left = {
        spot: lit.activation - tuning.INHIBITION * (top - lit.activation) for spot, lit in arriving.items()
    }
    ranked = sorted(left, key=lambda spot: (-left[spot], spot))
    return {
        spot: Lit(left[spot], arriving[spot].path) for spot in ranked if left[spot] >= tuning.LEAST_ACTIVATION
    }
