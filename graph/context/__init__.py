"""The context window: what an assistant should have in mind, read without a query."""

from zoneinfo import ZoneInfo

from nucleate.graph.context import at_hand, bands, knowledge, topics  # noqa: F401 - importing registers their sources
from nucleate.graph.context.candidate import SOURCES, Candidate
from nucleate.graph.context.pagerank import pagerank
from nucleate.graph.space import Space
from nucleate.schemas import ContextItem, EdgeType, Snapshot
from nucleate.schemas.moments import as_stored


def snapshot_of(space: Space) -> Snapshot:
    """The context as of the space's latest event or tick. It changes nothing."""
    head = space.head
    snapshot = Snapshot(space=head.name, generation=head.generation, position=head.folded)
    if head.clock is None:
        return snapshot
    local = head.clock.astimezone(ZoneInfo(head.timezone)) if head.timezone else head.clock
    now = snapshot.as_of = as_stored(local)
    offered = sorted((each for offer in SOURCES for each in offer(space, local)), key=lambda each: each.id)
    ranks = _ranks(space, [each for each in offered if not each.fleeting])
    standing, offered = bands.standing(offered), _distinct([each for each in offered if not each.standing])
    immediate = bands.immediate(offered, now)
    lasting = _without([each for each in offered if not each.fleeting], immediate)
    working = bands.working(lasting, now, ranks)
    background = bands.background(_without(lasting, working), ranks)
    quoted = {each.event for _, each in (*standing, *immediate, *working, *background)}
    snapshot.standing, snapshot.immediate, snapshot.working, snapshot.background = (
        _items(band, quoted) for band in (standing, immediate, working, background)
    )
    return snapshot


def _distinct(candidates: list[Candidate]) -> list[Candidate]:
    """A concept, an entity and a saga may all be about one thing."""
    ordered = sorted(candidates, key=lambda each: (each.priority, each.prior, each.id))
    best = {each.subject or each.id: each for each in ordered}
    return [each for each in candidates if best[each.subject or each.id] is each]


def _ranks(space: Space, candidates: list[Candidate]) -> dict[str, float]:
    if not candidates:
        return {}
    rows = {each.id: row for row, each in enumerate(candidates)}
    edges = sorted(
        (row, rows[key.target], weight)
        for node_id, row in rows.items()
        for kind in EdgeType
        for key, weight in space.edges_at(node_id, kind).items()
        if key.source == node_id and key.target in rows
    )
    return dict(zip(rows, pagerank([each.prior for each in candidates], edges), strict=True))


def _items(ranked: bands.Ranked, quoted: set[str]) -> list[ContextItem]:
    items = []
    for score, each in ranked:
        text, event = each.text, each.event
        if quote := next((quote for quote in each.quotes if quote.event not in quoted), None):
            text, event = f"{text}. {quote}", quote.event
            quoted.add(event)
        items.append(
            ContextItem(id=each.id, type=each.type, text=text, score=round(score, 4), quotes=event or None)
        )
    return items


def _without(candidates: list[Candidate], placed: bands.Ranked) -> list[Candidate]:
    taken = {each.id for _, each in placed}
    return [each for each in candidates if each.id not in taken]
