"""Every kind of node, for reading one back from JSON."""

from typing import Annotated

from pydantic import Field, SerializeAsAny

from nucleate.schemas.nodes.base import Concept, EventNode, Intent, Node, Time
from nucleate.schemas.nodes.knowledge import Constraint, Decision, Fact, Note, Pattern, State, Tradeoff
from nucleate.schemas.nodes.structure import Entity, Episode, Proposal, Saga, Thread

_Structure = Entity | Episode | Saga | Thread | Proposal
_Knowledge = Fact | State | Pattern | Note | Decision | Tradeoff | Constraint

KnownNode = Annotated[
    EventNode | Concept | Intent | Time | _Structure | _Knowledge, Field(discriminator="type")
]
AnyNode = Annotated[KnownNode | SerializeAsAny[Node], Field(union_mode="left_to_right")]
"""One that a later release adds, or that has been cut down to its id, is a plain `Node`."""
