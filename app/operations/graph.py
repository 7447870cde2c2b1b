"""Looking at the graph, and putting it in order."""

from typing import Literal, get_args

from nucleate.operations.base import OperationsBase, require_range, statuses_named
from nucleate.operations.operation import Operation
from nucleate.schemas import Concept, Node, Proposal, Receipt, Rewrite, limits
from nucleate.schemas.nodes.base import LIVE_CONCEPTS, ConceptStatus


class GraphOperations(OperationsBase):
    @Operation("read")
    def concepts(
        self, space: str, *, status: ConceptStatus | Literal["live", "all"] = "live"
    ) -> list[Concept]:
        """Concepts, densest first. The live ones are active or cooling."""
        statuses = statuses_named(status, get_args(ConceptStatus), LIVE_CONCEPTS)
        with self._reading(space) as backend:
            return backend.reader.concepts(space, statuses)

    @Operation("read")
    def browse(
        self, space: str, kind: str, *, entity: str | None = None, limit: int = 100, offset: int = 0
    ) -> list[Node]:
        """The nodes of a kind, such as "episodes", latest first. `entity` keeps those to do with one."""
        require_range("limit", limit, 1, limits.PAGE_ITEMS)
        require_range("offset", offset, 0, limits.COUNT)
        with self._reading(space) as backend:
            return backend.nodes.browse(space, kind, entity, limit, offset)

    @Operation("read")
    def node(self, space: str, node: str) -> Node | None:
        """A node by its id, or an entity by any of its names. A merged id gives the node that stayed."""
        with self._reading(space) as backend:
            return backend.nodes.node(space, node)

    @Operation("read")
    def history(self, space: str, node: str | None = None, *, limit: int = 200) -> list[Rewrite]:
        """What changed a node and why, oldest first. Without one, all of the space's rewrites."""
        require_range("limit", limit, 1, limits.PAGE_ITEMS)
        with self._reading(space) as backend:
            return backend.nodes.history(space, node, limit)

    @Operation("write")
    def merge(self, space: str, node: str, other: str) -> Receipt:
        """Make two concepts, or two entities, one. `node` stays, and `other` resolves to it."""
        return self._command("merge", space, node=node, other=other)

    @Operation("write")
    def review(self, space: str, proposal: str, *, accept: bool) -> Receipt:
        """Accept a proposed merge, or refuse it for good."""
        if not isinstance(found := self.node(space, proposal), Proposal):
            raise ValueError(f"{space!r} has no open proposal {proposal!r}.")
        return self._command("merge" if accept else "separate", space, node=found.node, other=found.other)

    @Operation("write")
    def rename(self, space: str, node: str, title: str) -> Receipt:
        """Give a concept, entity, episode or saga a title that stays."""
        return self._command("rename", space, node=node, title=title)

    @Operation("write")
    def unlink(self, space: str, node: str, other: str) -> Receipt:
        """Remove the edges between a node and another node or an event."""
        return self._command("unlink", space, node=node, other=other)

    @Operation("write")
    def alias(self, space: str, name: str, alias: str) -> Receipt:
        """Say that two names mean one entity."""
        return self._command("alias", space, name=name, alias=alias)
