"""The read model for facts and decisions."""

from datetime import datetime

from nucleate.graph.core.space import Space
from nucleate.graph.decisions import queries
from nucleate.graph.facts.queries import facts_in
from nucleate.graph.recall.retrieval import Question
from nucleate.queries.nodes import NodeQueries, kinds
from nucleate.queries.search import SearchService
from nucleate.schemas import Binding, Depth, Fact, Handover, Narrative
from nucleate.schemas.moments import EPOCH
from nucleate.streams.core.cache import SpaceCache


class KnowledgeQueries:
    def __init__(self, cache: SpaceCache, nodes: NodeQueries, search: SearchService) -> None:
        self._cache, self._nodes, self._search = cache, nodes, search

    def _space(self, name: str) -> tuple[Space, datetime]:
        space = self._cache.current(name)
        return space, space.meta.clock or EPOCH

    def facts(
        self, name: str, as_of: datetime | None, about: str | None, known_to: str | None, by: datetime | None
    ) -> list[Fact]:
        space, now = self._space(name)
        facts = facts_in(space, as_of, about, known_to, by)
        partial = known_to is not None or by is not None
        views = [each.view(now) for each in facts] if partial else self._nodes.views(space, [*facts])
        return [view for view in views if isinstance(view, Fact)]

    def handover(self, name: str, topic: str) -> Handover:
        space, now = self._space(name)
        return queries.handover(space, topic, now)

    def narrative(self, name: str, topic: str) -> Narrative:
        space, now = self._space(name)
        return queries.narrative(space, topic, now)

    def check(self, name: str, step: str) -> list[Binding]:
        space, now = self._space(name)
        return queries.check(space, step, now)

    def depth(self, name: str, topic: str) -> Depth:
        if (retrieval := self._search.retrieval(name)) is None:
            return Depth(more=False, counts={})
        found = retrieval.direct(Question(topic, only=kinds()), "", all_kinds=False)
        return queries.depth(
            retrieval.space, topic, (retrieval.space.nodes[each.vertex.id] for each in found)
        )
