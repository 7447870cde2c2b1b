"""What is held to be so, until something ends it."""

from datetime import datetime

from nucleate.graph.nodes.base import StoredNode

PAST_STANDING = 0.7


class Held(StoredNode):
    title: str
    status: str = "holds"
    first_at: datetime
    last_at: datetime
    evidence: list[str]

    @property
    def holds(self) -> bool:
        return self.status in ("holds", "open")

    @property
    def contradicted(self) -> bool:
        """Neither it nor its evidence may be cited as true now."""
        return not self.holds

    @property
    def caption(self) -> str:
        return self.title if self.holds else f"{self.title} ({self.status})"

    def standing(self, now: datetime) -> float:
        return PAST_STANDING if self.contradicted else 1.0
