"""Every kind of node, for reading one back from JSON."""

from typing import Annotated

from pydantic import Field, SerializeAsAny

from nucleate.schemas.nodes.base import CoreNode, Node
from nucleate.schemas.nodes.knowledge import KnowledgeNode
from nucleate.schemas.nodes.structure import StructureNode

KnownNode = Annotated[CoreNode | StructureNode | KnowledgeNode, Field(discriminator="type")]
AnyNode = Annotated[KnownNode | SerializeAsAny[Node], Field(union_mode="left_to_right")]
"""One that a later release adds, or that has been cut down to its id, is a plain `Node`."""
