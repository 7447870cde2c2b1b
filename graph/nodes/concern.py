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
    outright: bool = False
    """It has been plainly called a trouble, and not only taken for one."""

    plainest: tuple[float, str] = (0.0, "")
    """The clause that tells most plainly of it, after a measure of how plainly."""

    mentions: tuple[tuple[str, ...], ...] = ()
    """The telling words of each of the latest few, which its title is drawn from."""
