"""A cluster of related events. The API shows it as a concept."""

from datetime import datetime
from typing import Literal

import numpy as np

from nucleate.graph.concepts import tuning
from nucleate.graph.core.clock import DAY
from nucleate.graph.core.derived import Mergeable
from nucleate.graph.core.sittings import DecayingWeight
from nucleate.language.embedding.vectors import DIMENSIONS, LENGTH, LIMIT, Vector, direction_of, length_of
from nucleate.schemas import Concept
from nucleate.schemas.nodes.base import ConceptStatus

MAX_SUMMED = np.iinfo(np.int16).max // LIMIT - 1
"""The sum of more vectors than this could overflow int16, so the sum is then halved."""

NO_VECTORS = bytes(2 * DIMENSIONS)
RANK_FACTORS = {"cooling": 0.9, "dormant": 0.75}


class Cluster(Mergeable):
    prefix = "c-"
    public = Concept
    plural = "concepts"

    type: Literal["concept"] = "concept"
    status: Literal["forming", "active", "merged"] = "forming"
    faded: bool = False
    """The `concept.faded` signal has been sent."""

    crystallized_at: datetime | None = None
    why: str = ""
    threshold: float
    parent: str | None = None
    emotion: float = 0.0
    words: tuple[str, ...] = ()
    """Its keywords, with the heaviest first."""

    samples: dict[str, str]
    """The content words of its latest events, by event id. Titles and splits are made from these."""

    whole: bool = False
    """The owner has merged another cluster into it, so it is never split."""

    stirred: bool = False
    """It has grown since the last idle review."""

    mass: DecayingWeight = DecayingWeight()
    cohesion: float = 1.0
    """The length of the members' mean direction: 1 when they all say the same."""

    total: bytes = NO_VECTORS
    """The sum of the members' vectors, as int16."""

    summed: float = 0
    slot: int | None
    """Its row in `LiveClusters`, or None if evicted. Storing it makes ties break alike after a reload."""

    def add_vectors(self, vectors: Vector, count: float = 1) -> None:
        """Add the sum of `count` vectors. To subtract a sum, negate both arguments."""
        total, summed = self.sum + vectors, self.summed + count
        while summed > MAX_SUMMED:
            total, summed = np.rint(total / 2), summed / 2
        self.total, self.summed = total.astype("<i2").tobytes(), summed
        self.cohesion = min(1.0, max(length_of(total), 1) / (summed * LENGTH))

    def set_emotion(self, emotion: float, half_life_days: float) -> None:
        """Emotion slows decay. Update the mass first, since the new half-life counts from its time."""
        self.emotion = round(emotion, 3)
        self.mass = self.mass._replace(
            half_life=half_life_days * DAY * (1 + tuning.EMOTION_SLOWS * self.emotion)
        )

    @property
    def sum(self) -> Vector:
        return np.frombuffer(self.total or NO_VECTORS, "<i2")

    @property
    def centroid(self) -> Vector:
        return direction_of(self.sum)

    def density(self, now: float) -> float:
        return self.cohesion * self.mass.at(now)

    @property
    def cools_at(self) -> float:
        mass = self.mass
        return max(mass.falls_to(tuning.COOLING_BELOW / self.cohesion), mass.as_of + tuning.ACTIVE_AT_LEAST)

    @property
    def fades_at(self) -> float:
        mass = self.mass
        return max(mass.falls_to(tuning.DORMANT_BELOW / self.cohesion), mass.as_of + tuning.COOLING_AT_LEAST)

    def status_at(self, now: float) -> ConceptStatus:
        if self.status != "active" or now < self.cools_at:
            return self.status
        return "cooling" if now < self.fades_at else "dormant"

    @property
    def caption(self) -> str:
        return self.title if self.status == "active" else ""

    def rank_factor(self, now: datetime) -> float:
        return RANK_FACTORS.get(self.status_at(now.timestamp()), 1.0)

    def fields_at(self, now: datetime) -> dict[str, object]:
        density = 0.0 if self.merged_into else round(self.density(now.timestamp()), 4)
        return {"status": self.status_at(now.timestamp()), "density": density}
