"""A doubtful merge, put to the owner."""

from typing import Literal

from nucleate.graph.nodes.base import StoredNode
from nucleate.schemas import Proposal


class StoredProposal(StoredNode, Proposal):
    prefix = "proposal-"
    public = Proposal
    plural = "proposals"

    type: Literal["proposal"] = "proposal"
