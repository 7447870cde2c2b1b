"""A cluster of related events, which readers see as a concept."""

from datetime import datetime
from typing import Literal

import numpy as np

from nucleate.graph import tuning
from nucleate.graph.density import Mass
from nucleate.graph.nodes.base import StoredNode
from nucleate.language.vectors import DIMENSIONS, LENGTH, LIMIT, Vector, direction_of, length_of
from nucleate.schemas import Concept
from nucleate.schemas.nodes import ConceptStatus

MOST_SUMMED = np.iinfo(np.int16).max // LIMIT - 1
NO_VECTORS = bytes(2 * DIMENSIONS)


class Cluster(StoredNode):
    prefix = "c-"
    public = Concept

    type: Literal["concept"] = "concept"
    title: str = ""
    status: Literal["forming", "active"] = "forming"
    size: int = 0
    first_at: datetime
    last_at: datetime
    crystallized_at: datetime | None = None
    why: str = ""
    evidence: list[str]
    keywords: dict[str, float]
    mass: Mass = Mass()
    cohesion: float = 1.0
    """The length of the members' mean direction: 1 when they all say the same."""

    total: bytes = NO_VECTORS
    """The sum of the members' vectors, as int16."""

    summed: float = 0
    slot: int | None
    """Its row among the live clusters. Storing it makes ties break the same way after a reload."""

    def add_vector(self, vector: Vector) -> None:
        total = np.frombuffer(self.total, "<i2") + vector
        summed = self.summed + 1
        if summed > MOST_SUMMED:
            total, summed = np.rint(total / 2), summed / 2
        self.total, self.summed = total.astype("<i2").tobytes(), summed
        self.cohesion = min(1.0, length_of(total) / (summed * LENGTH))

    @property
    def centroid(self) -> Vector:
        return direction_of(np.frombuffer(self.total or NO_VECTORS, "<i2"))

    def density(self, now: float) -> float:
        return self.cohesion * self.mass.at(now)

    def status_at(self, now: float) -> ConceptStatus:
        density = self.density(now)
        if self.status == "forming" or density >= tuning.COOLING_BELOW:
            return self.status
        return "cooling" if density >= tuning.DORMANT_BELOW else "dormant"

    def view(self, now: datetime) -> Concept:
        return Concept(
            id=self.id,
            title=self.title,
            status=self.status_at(now.timestamp()),
            density=round(self.density(now.timestamp()), 4),
            threshold=tuning.CONCEPT_THRESHOLD,
            size=self.size,
            first_at=self.first_at,
            last_at=self.last_at,
            crystallized_at=self.crystallized_at,
            why=self.why,
            evidence=self.evidence,
        )
