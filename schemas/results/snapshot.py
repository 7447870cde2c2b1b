"""A space at a glance: its context window and its statistics."""

import math
import re
from collections.abc import Iterable, Sequence
from datetime import datetime

from pydantic import Field

from nucleate.schemas.contract import Contract

__all__ = ["ContextItem", "Snapshot", "SpaceStats"]

ASCII_TOKEN = re.compile(r"[A-Za-z]{1,4}|[0-9]{1,2}|[!-~]")
BYTES_A_TOKEN = 2

Section = tuple[str, Sequence[str]]
"""A heading, and its items with the most important first."""

HEADINGS = {"standing": "Standing", "immediate": "Now", "working": "Recent", "background": "Background"}


def tokens_in(*lines: str) -> int:
    """An overestimate, since the reader's tokenizer is unknown."""
    total = 0
    for line in lines:
        other_bytes = len(line.encode()) - len(line.encode("ascii", "ignore"))
        total += 1 + len(ASCII_TOKEN.findall(line)) + math.ceil(other_bytes / BYTES_A_TOKEN)
    return total


def fitted(sections: Iterable[Section], max_tokens: int) -> list[str]:
    """The items that fit, under their headings."""
    lines: list[str] = []
    for heading, items in sections:
        opening = [f"## {heading}"]
        for item in items:
            added = [*opening, f"- {item}"]
            if (cost := tokens_in(*added)) <= max_tokens:
                lines += added
                max_tokens -= cost
                opening = []
    return lines


class ContextItem(Contract):
    """One node, worded for a prompt."""

    id: str
    type: str
    text: str
    score: float = Field(description="Its rank within its band, from 0 to 1.")
    quotes: str | None = Field(default=None, description="The id of the event whose words it repeats.")


class Snapshot(Contract):
    """The context window of a space as of its latest event or tick."""

    space: str
    generation: int = Field(default=0, description="Rises each time that the space is refolded.")
    position: int = Field(default=0, description="How many events of the space's log it reflects.")
    as_of: datetime | None = None
    standing: list[ContextItem] = Field(default=[], description="Pinned notes, states and constraints.")
    immediate: list[ContextItem] = []
    working: list[ContextItem] = []
    background: list[ContextItem] = []

    def to_prompt(self, max_tokens: int = 1000) -> str:
        """Write the bands as Markdown, leaving out the least important lines that do not fit."""
        as_of = f" (as of {self.as_of:%a %Y-%m-%d %H:%M})" if self.as_of else ""
        sections: list[Section] = []
        for band, heading in HEADINGS.items():
            if items := [item.text for item in getattr(self, band)]:
                sections.append((heading if sections else heading + as_of, items))
        return "\n".join(fitted(sections, max_tokens))


class SpaceStats(Contract):
    """How much a space holds."""

    name: str
    events: int = Field(description="Not counting ticks and commands.")
    concepts: int = Field(description="Clusters that have crystallized.")
    intents: int
    open_intents: int
    signals: int = Field(description="The `seq` of its latest signal.")
    as_of: datetime | None
    timezone: str | None
    generation: int
    rules: int = Field(default=0, description="The oldest version of the rules that has folded it.")
    reader: int | None = Field(
        default=None, description="The oldest version of the reader that has read one of its messages."
    )
    position: int = Field(description="The length of its log.")
    refolding: bool
