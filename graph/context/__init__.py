"""The context window: what an assistant should have in mind, read without a query."""

from zoneinfo import ZoneInfo

from nucleate.graph.context import bands, sources  # noqa: F401 - importing `sources` registers them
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
    lasting = [each for each in offered if not each.fleeting]
    ranks = _ranks(space, lasting)
    snapshot.immediate = _items(bands.immediate(offered, now))
    lasting = _without(lasting, snapshot.immediate)
    snapshot.working = _items(bands.working(lasting, now, ranks))
    snapshot.background = _items(bands.background(_without(lasting, snapshot.working), ranks))
    return snapshot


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


def _items(ranked: bands.Ranked) -> list[ContextItem]:
    return [
        ContextItem(id=each.id, type=each.type, text=each.text, score=round(score, 4))
        for score, each in ranked
    ]


def _without(candidates: list[Candidate], placed: list[ContextItem]) -> list[Candidate]:
    taken = {item.id for item in placed}
    return [each for each in candidates if each.id not in taken]
