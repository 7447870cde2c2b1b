"""Which nodes are constellations, and the seat that each has in its galaxy.

A seat is a constellation's number in its galaxy, and decides its position. Seats are numbered in order of
appearance, so a new constellation moves no other.
"""

import math
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple, get_args

from nucleate.graph.calendar.entries import StoredTime
from nucleate.graph.concepts.cluster import Cluster
from nucleate.graph.core.clock import DAY
from nucleate.graph.core.ids import ARCHIVE_PREFIX
from nucleate.graph.core.preferences import Preferences
from nucleate.graph.core.space import Space
from nucleate.graph.core.speakers import Speakers
from nucleate.graph.entities.entity import StoredEntity, entity_named
from nucleate.graph.intents.nodes import StoredIntent
from nucleate.graph.store.base import Store
from nucleate.language.text import split_words
from nucleate.schemas import EdgeType
from nucleate.schemas.results.dashboard import Galaxy

MapNode = Cluster | StoredEntity | StoredIntent | StoredTime

GALAXIES: tuple[Galaxy, ...] = get_args(Galaxy)
GALAXY_OF_KIND: dict[str, Galaxy] = {
    "person": "people",
    "place": "places",
    "event": "events",
    "project": "projects",
}
OWNER_SEAT, ASSISTANT_SEAT = -1, -2
FRESH_DAYS = 30
STALE_SHARE = 0.5
LIVE_INTENT_WEIGHT = 2.5
CLOSED_INTENT_WEIGHT = 0.4


class Placement(NamedTuple):
    id: str
    galaxy: Galaxy
    seat: int
    appeared_at: datetime
    weight: float


def layout_of(store: Store, space: Space, now: datetime) -> dict[str, Placement]:
    seats: dict[Galaxy, dict[tuple[datetime, str], int]] = {galaxy: {} for galaxy in GALAXIES}
    layout, core = {}, core_of(space)
    for at, _, node, galaxy in sorted(_appearances(store, space), key=lambda each: each[:2]):
        # A cluster that absorbs a concept inherits its crystallization, and so its seat.
        claim = (at, node.why if isinstance(node, Cluster) else node.id)
        seat = core.get(node.id) or seats[galaxy].setdefault(claim, len(seats[galaxy]))
        layout[node.id] = Placement(node.id, galaxy, seat, at, _weight(node, at, now))
    return layout


def core_of(space: Space) -> dict[str, int]:
    """The seats of the owner's and the assistant's entities. Of several owners, the first to be met."""
    named, owners = space.single(Preferences), set(space.single(Speakers).owners)
    speakers = (each for each in space.every(StoredEntity) if each.speaks and not each.merged_into)
    owning = (each for each in speakers if owners.intersection(split_words(each.title)))
    first = min(owning, key=lambda each: (each.first_at, each.id), default=None)
    owner = entity_named(space, named.owner) if named.owner else first
    assistant = entity_named(space, named.assistant or "Assistant")
    return {each.id: seat for each, seat in ((assistant, ASSISTANT_SEAT), (owner, OWNER_SEAT)) if each}


def _appearances(store: Store, space: Space) -> Iterator[tuple[datetime, str, MapNode, Galaxy]]:
    activated = _activations(store, space)
    entries = []
    for node in space.nodes.values():
        if type(node) is Cluster and node.crystallized_at:
            yield node.crystallized_at, node.id, node, "interests"
        elif type(node) is StoredIntent:
            yield node.crystallized_at, node.id, node, "projects"
        elif type(node) is StoredEntity and node.kind in GALAXY_OF_KIND:
            yield node.first_at, node.id, node, GALAXY_OF_KIND[node.kind]
        elif type(node) is StoredEntity and node.id in activated:
            yield activated[node.id], node.id, node, "interests"
        elif type(node) is StoredTime and node.kind == "entry":
            entries.append(node)
    founded = _first_event_times(store, space.meta.name, [each.id for each in entries])
    yield from ((founded[each.id], each.id, each, "events") for each in entries if each.id in founded)


def _activations(store: Store, space: Space) -> dict[str, datetime]:
    rewrites = (row.fields for row in store.nodes(space.meta.name, ARCHIVE_PREFIX + StoredEntity.prefix))
    return {
        each["node"]: datetime.fromisoformat(each["at"]) for each in rewrites if each["action"] == "activated"
    }


def _first_event_times(store: Store, space: str, ids: list[str]) -> dict[str, datetime]:
    edges = [edge for edge in store.edges_to(space, ids) if edge.type == EdgeType.GROUNDS]
    times = times_at(store, space, {edge.position for edge in edges})
    return {edge.target: times[edge.position] for edge in edges if edge.position in times}


def times_at(store: Store, space: str, positions: set[int]) -> dict[int, datetime]:
    return {row.position: datetime.fromisoformat(row.at) for row in store.events_at(space, positions)}


def evidence_in(node: MapNode) -> list[str]:
    return [node.event_id or ""] if isinstance(node, StoredTime) else node.evidence


def size_of(node: MapNode) -> int:
    return max(getattr(node, "size", 0), len(evidence_in(node)))


def _weight(node: MapNode, appeared_at: datetime, now: datetime) -> float:
    if getattr(node, "merged_into", None):
        return 0.0
    last_at = (node.start or appeared_at) if isinstance(node, StoredTime) else node.last_at
    fresh = math.exp2(-abs((now - last_at).total_seconds()) / (FRESH_DAYS * DAY))
    bulk = math.log2(1 + size_of(node))
    if isinstance(node, StoredIntent):
        bulk = LIVE_INTENT_WEIGHT if node.live else CLOSED_INTENT_WEIGHT
    return round(bulk * (STALE_SHARE + (1 - STALE_SHARE) * fresh), 3)
