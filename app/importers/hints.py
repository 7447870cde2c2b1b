"""What an export does not say, and its reader has to be told."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

DateOrder = Literal["day", "month", "year"]
"""The part that a date begins with."""


class Home(NamedTuple):
    """The settings of the space that is imported into."""

    timezone: str | None = None
    owner: str | None = None
    timezone_guessed: bool = False


@dataclass(frozen=True)
class Hints:
    me: tuple[str, ...] = ()
    """The names under which the owner writes."""

    date_order: DateOrder | None = None
    home: Callable[[], Home] = Home
    """Asked only when an export needs it, because the answer loads the space."""

    on_note: Callable[[str], None] = lambda _: None
    """Told what was assumed or skipped."""


NO_HINTS = Hints()
