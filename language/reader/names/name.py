"""What is found."""

from typing import Literal, NamedTuple

Kind = Literal["person", "place", "project", "event", "interest"]


class Name(NamedTuple):
    text: str
    """As it was written, without a leading article or a closing "'s"."""
    key: str
    """What two mentions of the same thing share."""
    kind: Kind | None
    """None when the text gives no cue."""
    sure: bool
    """Whether it is a name by its form alone, rather than by a capital that any word might have had."""


class NameMatch(NamedTuple):
    """A name, or None for words that only look like one, and the token after it."""

    name: Name | None
    stop: int
