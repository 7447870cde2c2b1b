"""A bounded part of the star map, with when each piece appeared, merged or closed."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from itertools import combinations

from nucleate.graph.concepts.cluster import Cluster
from nucleate.graph.core.derived import merge_target
from nucleate.graph.core.ids import ARCHIVE_PREFIX, event_node_id
from nucleate.graph.core.preferences import Preferences
from nucleate.graph.core.space import Space
from nucleate.graph.intents.nodes import StoredIntent
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import EventRow
from nucleate.queries.layout import (
    ASSISTANT_SEAT,
    GALAXIES,
    OWNER_SEAT,
    MapNode,
    Placement,
    evidence_in,
    layout_of,
    size_of,
    times_at,
)
from nucleate.schemas import EdgeType
from nucleate.schemas.events.observations import byline
from nucleate.schemas.results.dashboard import Bridge, Constellation, Sky, Star
from nucleate.streams.core.cache import LruCache, SpaceCache
from nucleate.streams.core.codec import event_from

OPENING_CHARACTERS = 600

STARS_A_CONSTELLATION = 8
"""On average. None has more than the 20 that its node holds."""

BRIDGES_A_CONSTELLATION = 2
INNER_SHARE = 0.5
"""Of an overview, the part that goes to the first seats, which are drawn largest."""

SEAT_BYTES = 250


def rows_named(store: Store, space: str, event_ids: Iterable[str]) -> dict[str, EventRow]:
    """Those that are stored and not forgotten."""
    rows = store.events_named(space, set(map(event_node_id, event_ids)))
    return {row.event_id: row for row in rows if not row.forgotten}


def star_of(space: Space, row: EventRow, *, words: bool = True) -> Star:
    at = datetime.fromisoformat(row.at)
    if not words:
        return Star(id=row.event_id, at=at)
    event = space.masked(event_from(row)).event
    sent, cut = vars(event), "…" * (len(event.wording) > OPENING_CHARACTERS)
    named = byline(sent.get("speaker"), sent.get("forwarded_from"))
    speaker = named or sent.get("source") or (sent["type"] if sent["type"] != "chat" else None)
    return Star(id=row.event_id, at=at, speaker=speaker, text=event.wording[:OPENING_CHARACTERS] + cut)


class StarMap:
    def __init__(self, store: Store, cache: SpaceCache) -> None:
        self._store, self._cache = store, cache
        self._layouts = LruCache[tuple[int, dict[str, Placement]]](cache.budget)
        """Each with its space's version."""

    def sky(
        self, name: str, limit: int, seats: Collection[str], holding: Collection[str], *, words: bool
    ) -> Sky:
        space = self._cache.current(name)
        layout = self._layout(space)
        sought = self._events_in(space, holding)
        if seats or holding:
            ids = {*holding, *sought}
            chosen = [each for each in layout.values() if each.id in ids or _seat_name(each) in seats][:limit]
            recent = []
        else:
            chosen, recent = _overview(layout.values(), limit), [each.id for each in space.recent]
        each_has = max(1, STARS_A_CONSTELLATION * limit // max(1, len(chosen)))
        constellations = [self._constellation(space, each, each_has, sought) for each in chosen]
        worded = {*recent, *holding}
        rows = rows_named(self._store, name, [*worded, *(s for each in constellations for s in each.stars)])
        stars = {key: star_of(space, row, words=words or key in worded) for key, row in rows.items()}
        for each in constellations:
            each.stars = [star for star in each.stars if star in stars]
        totals = dict.fromkeys(GALAXIES, 0)
        for placement in layout.values():
            totals[placement.galaxy] = max(totals[placement.galaxy], placement.seat + 1)
        preferences = space.single(Preferences)
        core = {each.seat: _node_at(space, each).title for each in layout.values() if each.seat < 0}
        return Sky(
            space=name,
            generation=space.meta.generation,
            as_of=space.meta.clock,
            timezone=space.meta.timezone,
            owner=preferences.owner or core.get(OWNER_SEAT),
            assistant=preferences.assistant or core.get(ASSISTANT_SEAT),
            events=space.meta.events,
            half_life_days=preferences.profile.half_life_days,
            seats=totals,
            constellations=constellations,
            bridges=self._bridges(name, constellations, stars)[: BRIDGES_A_CONSTELLATION * limit],
            stars=sorted(stars.values(), key=lambda star: (star.at, star.id)),
        )

    def _layout(self, space: Space) -> dict[str, Placement]:
        """Zooming asks again and again of one version."""
        meta = space.meta
        version, layout = self._layouts.get(meta.name) or (0, {})
        if version != meta.version:
            layout = layout_of(self._store, space, meta.clock) if meta.clock else {}
            self._layouts.put(meta.name, (meta.version, layout), SEAT_BYTES * (1 + len(layout)))
        return layout

    def _events_in(self, space: Space, event_ids: Collection[str]) -> dict[str, list[str]]:
        """For each node, those of these events that lead to it."""
        named, found = {event_node_id(each): each for each in event_ids}, defaultdict(list)
        for edge in sorted(self._store.edges_from(space.meta.name, named)) if named else ():
            if target := merge_target(space, edge.target):
                found[target.id].append(named[edge.source])
        return found

    def _constellation(
        self, space: Space, placement: Placement, stars: int, sought: Mapping[str, list[str]]
    ) -> Constellation:
        node, now = _node_at(space, placement), space.meta.clock
        assert now
        target = getattr(node, "merged_into", None)
        status = node.status_at(now.timestamp()) if isinstance(node, Cluster) else getattr(node, "status", "")
        closed = isinstance(node, StoredIntent) and not node.live
        return Constellation(
            **placement._asdict(),
            type=node.type,
            title=node.title,
            status=status or "active",
            size=size_of(node),
            closed_at=self._last(space, node.id, status) if closed else None,
            merged_at=self._last(space, node.id, "merged") if target else None,
            merged_into=target,
            stars=list(dict.fromkeys([*sought.get(node.id, ()), *evidence_in(node)[-stars:]])),
        )

    def _last(self, space: Space, node_id: str, action: str) -> datetime | None:
        rows = self._store.nodes(space.meta.name, ARCHIVE_PREFIX + node_id)
        fitting = [(row.position, row.fields["at"]) for row in rows if row.fields["action"] == action]
        return datetime.fromisoformat(max(fitting)[1]) if fitting else space.meta.clock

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


def _node_at(space: Space, placement: Placement) -> MapNode:
    node = space.nodes[placement.id]
    assert isinstance(node, MapNode)
    return node


def _seat_name(placement: Placement) -> str:
    return f"{placement.galaxy}:{placement.seat}"


def _overview(layout: Collection[Placement], limit: int) -> list[Placement]:
    """Galaxies take turns. Each gives its first seats, and then whatever stands out most."""
    inner = INNER_SHARE * limit // len(GALAXIES)
    turns: list[tuple[int, Placement]] = []
    for galaxy in GALAXIES:
        own = (each for each in layout if each.galaxy == galaxy)
        turns += enumerate(heapq.nlargest(limit, own, lambda each: (each.seat < inner, each.weight)))
    return sorted((each for _, each in sorted(turns)[:limit]), key=lambda each: (each.appeared_at, each.id))
