"""A trouble that has not yet returned often enough to be an intent."""

from datetime import datetime
from typing import Literal

from nucleate.graph.density import Mass
from nucleate.graph.nodes.matter import Matter


class Concern(Matter):
    prefix = "concern-"
    type: Literal["concern"] = "concern"
    mass: Mass
    first_at: datetime
    sittings: int = 0
    mentions: tuple[tuple[str, ...], ...] = ()
    """The telling words of each of the latest few, which its title is drawn from."""
