"""The nodes that group events: entities, episodes, sagas and threads, and the records of their changes."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from nucleate.schemas.contract import Contract
from nucleate.schemas.nodes.base import Node

__all__ = ["Entity", "Episode", "Proposal", "Rewrite", "Saga", "Thread"]

EntityKind = Literal["person", "place", "project", "event", "interest", "thing"]
Debt = Literal["accumulation", "compression", "decay", "completion"]


class EvidencedNode(Node):
    """A node that is derived from events, which are its evidence."""

    title: str
    first_at: datetime
    last_at: datetime
    evidence: list[str] = Field(description="Ids of the events behind it, oldest first.")


class Entity(EvidencedNode):
    """Someone or something with a name."""

    type: Literal["entity"] = "entity"
    kind: EntityKind
    status: Literal["seed", "active", "merged"]
    aliases: list[str]
    size: int = Field(description="How many events name it.")
    profile: str = Field(description="The most informative quotes about it.")
    bridges: dict[str, int] = Field(description="How many events it shares with each of these entities.")
    merged_into: str | None = None


class Episode(EvidencedNode):
    """A few related sittings, or one intense one. Its evidence is what the summary could quote."""

    type: Literal["episode"] = "episode"
    summary: str
    sittings: int
    emotion: float
    entities: list[str]


class Saga(EvidencedNode):
    """The episodes that share an entity over weeks."""

    type: Literal["saga"] = "saga"
    summary: str
    entity: str
    episodes: int


class Thread(Node):
    """A conversation, or a source of activity. Its title is empty for events that name none."""

    type: Literal["thread"] = "thread"
    title: str
    summary: str = Field(description="It rolls: what is older gives way.")
    speakers: list[str]
    size: int
    first_at: datetime
    last_at: datetime


class Proposal(Node):
    """Two concepts, or two entities, that may be one. It is gone once it is accepted or refused."""

    type: Literal["proposal"] = "proposal"
    title: str
    node: str
    other: str
    why: str
    last_at: datetime


class Rewrite(Contract):
    """One change to a node, and its reason."""

    node: str
    debt: Debt
    action: str = Field(examples=["reinforced", "merged", "split", "nested", "faded", "revived", "linked"])
    why: str
    at: datetime
    cause: str = Field(description="The id of the event whose folding made it.")
    position: int = Field(description="Of that event, in the space's log.")
    other: str | None = Field(default=None, description="The other node that it involved.")


StructureNode = Entity | Episode | Saga | Thread | Proposal
