"""A bounded part of the star map, with when each piece appeared, merged or closed."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime
from itertools import combinations

from nucleate.graph.ids import ARCHIVE_PREFIX, event_node_id
from nucleate.graph.nodes.cluster import Cluster
from nucleate.graph.nodes.drawn import heir_of
from nucleate.graph.nodes.intent import StoredIntent
from nucleate.graph.preferences import Preferences
from nucleate.graph.space import Space
from nucleate.graph.store.base import Store
from nucleate.schemas import EdgeType
from nucleate.schemas.sky import Bridge, Constellation, Sky, Star
from nucleate.streams.budget import Shelf
from nucleate.streams.cache import SpaceCache
from nucleate.streams.showing.seating import (
    ASSISTANT_SEAT,
    GALAXIES,
    OWNER_SEAT,
    Seatable,
    Seated,
    evidence_in,
    seating_of,
    size_of,
    times_at,
)
from nucleate.streams.showing.stars import rows_named, star_of

STARS_A_CONSTELLATION = 8
"""On average. None has more than the 20 that its node holds."""

BRIDGES_A_CONSTELLATION = 2
INNER_SHARE = 0.5
"""Of an overview, the part that goes to the first seats, which are drawn largest."""

SEAT_BYTES = 250


class Chart:
    def __init__(self, store: Store, cache: SpaceCache) -> None:
        self._store, self._cache = store, cache
        self._seatings = Shelf[tuple[int, dict[str, Seated]]](cache.budget)
        """Each with its space's version."""

    def sky(
        self, name: str, limit: int, seats: Collection[str], holding: Collection[str], *, words: bool
    ) -> Sky:
        space = self._cache.current(name)
        seating = self._seating(space)
        sought = self._events_in(space, holding)
        if seats or holding:
            ids = {*holding, *sought}
            chosen = [each for each in seating.values() if each.id in ids or _seat_name(each) in seats][
                :limit
            ]
            recent = []
        else:
            chosen, recent = _overview(seating.values(), limit), [each.id for each in space.recent]
        each_has = max(1, STARS_A_CONSTELLATION * limit // max(1, len(chosen)))
        constellations = [self._constellation(space, each, each_has, sought) for each in chosen]
        worded = {*recent, *holding}
        rows = rows_named(self._store, name, [*worded, *(s for each in constellations for s in each.stars)])
        stars = {key: star_of(space, row, words=words or key in worded) for key, row in rows.items()}
        for each in constellations:
            each.stars = [star for star in each.stars if star in stars]
        totals = dict.fromkeys(GALAXIES, 0)
        for seated in seating.values():
            totals[seated.galaxy] = max(totals[seated.galaxy], seated.seat + 1)
        preferences = space.single(Preferences)
        core = {each.seat: _seatable(space, each).title for each in seating.values() if each.seat < 0}
        return Sky(
            space=name,
            generation=space.head.generation,
            as_of=space.head.clock,
            timezone=space.head.timezone,
            owner=preferences.owner or core.get(OWNER_SEAT),
            assistant=preferences.assistant or core.get(ASSISTANT_SEAT),
            events=space.head.events,
            half_life_days=preferences.profile.half_life_days,
            seats=totals,
            constellations=constellations,
            bridges=self._bridges(name, constellations, stars)[: BRIDGES_A_CONSTELLATION * limit],
            stars=sorted(stars.values(), key=lambda star: (star.at, star.id)),
        )

    def _seating(self, space: Space) -> dict[str, Seated]:
        """Zooming asks again and again of one version."""
        head = space.head
        version, seating = self._seatings.get(head.name) or (0, {})
        if version != head.version:
            seating = seating_of(self._store, space, head.clock) if head.clock else {}
            self._seatings.put(head.name, (head.version, seating), SEAT_BYTES * (1 + len(seating)))
        return seating

    def _events_in(self, space: Space, event_ids: Collection[str]) -> dict[str, list[str]]:
        """For each node, those of these events that lead to it."""
        named, found = {event_node_id(each): each for each in event_ids}, defaultdict(list)
        for edge in sorted(self._store.edges_from(space.head.name, named)) if named else ():
            if heir := heir_of(space, edge.target):
                found[heir.id].append(named[edge.source])
        return found

    def _constellation(
        self, space: Space, seated: Seated, stars: int, sought: Mapping[str, list[str]]
    ) -> Constellation:
        node, now = _seatable(space, seated), space.head.clock
        assert now
        heir = getattr(node, "merged_into", None)
        status = node.status_at(now.timestamp()) if isinstance(node, Cluster) else getattr(node, "status", "")
        closed = isinstance(node, StoredIntent) and not node.live
        return Constellation(
            **seated._asdict(),
            type=node.type,
            title=node.title,
            status=status or "active",
            size=size_of(node),
            closed_at=self._last(space, node.id, status) if closed else None,
            merged_at=self._last(space, node.id, "merged") if heir else None,
            merged_into=heir,
            stars=list(dict.fromkeys([*sought.get(node.id, ()), *evidence_in(node)[-stars:]])),
        )

    def _last(self, space: Space, node_id: str, action: str) -> datetime | None:
        rows = self._store.nodes(space.head.name, ARCHIVE_PREFIX + node_id)
        fitting = [(row.position, row.fields["at"]) for row in rows if row.fields["action"] == action]
        return datetime.fromisoformat(max(fitting)[1]) if fitting else space.head.clock

    def _bridges(self, name: str, shown: list[Constellation], stars: Mapping[str, Star]) -> list[Bridge]:
        """Strongest first."""
        born, holders = {each.id: each.appeared_at for each in shown}, defaultdict(list)
        for each in shown:
            for star in each.stars:
                holders[star].append(each.id)
        shared, since, kinds = Counter[tuple[str, str]](), dict[tuple[str, str], datetime](), {}
        for star in sorted(holders, key=lambda each: stars[each].at):
            for pair in combinations(sorted(holders[star]), 2):
                shared[pair] += 1
                since.setdefault(pair, stars[star].at)
        edges = [edge for edge in sorted(self._store.edges_from(name, born)) if edge.target in born]
        times = times_at(self._store, name, {edge.position for edge in edges})
        for edge in edges:
            pair, at = (min(edge.source, edge.target), max(edge.source, edge.target)), times[edge.position]
            kinds[pair], since[pair] = EdgeType(edge.type), min(at, since.get(pair, at))
        return [
            Bridge(
                source=pair[0],
                target=pair[1],
                type=kinds.get(pair),
                shared=shared[pair],
                appeared_at=max(since[pair], born[pair[0]], born[pair[1]]),
            )
            for pair in sorted(since, key=lambda each: (-shared[each] - (each in kinds), each))
        ]


def _seatable(space: Space, seated: Seated) -> Seatable:
    node = space.nodes[seated.id]
    assert isinstance(node, Seatable)
    return node


def _seat_name(seated: Seated) -> str:
    return f"{seated.galaxy}:{seated.seat}"


def _overview(seating: Collection[Seated], limit: int) -> list[Seated]:
    """Galaxies take turns. Each gives its first seats, and then whatever stands out most."""
    inner = INNER_SHARE * limit // len(GALAXIES)
    turns: list[tuple[int, Seated]] = []
    for galaxy in GALAXIES:
        own = (each for each in seating if each.galaxy == galaxy)
        turns += enumerate(heapq.nlargest(limit, own, lambda each: (each.seat < inner, each.weight)))
    return sorted((each for _, each in sorted(turns)[:limit]), key=lambda each: (each.appeared_at, each.id))
