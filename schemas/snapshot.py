"""A space at a glance: its context window and its statistics."""

import math
import re
from datetime import datetime

from pydantic import BaseModel, ConfigDict, Field

ASCII_TOKEN = re.compile(r"[A-Za-z]{1,4}|[0-9]{1,2}|[!-~]")
BYTES_A_TOKEN = 2
HEADINGS = {"immediate": "Now", "working": "Recent", "background": "Background"}


class ContextItem(BaseModel):
    """One node, worded for a prompt."""

    model_config = ConfigDict(defer_build=True)

    id: str
    type: str
    text: str
    score: float = Field(description="Its rank within its band, from 0 to 1.")


class Snapshot(BaseModel):
    """The context window of a space as of its latest event or tick."""

    model_config = ConfigDict(defer_build=True)

    space: str
    generation: int = Field(default=0, description="Rises each time that the space is refolded.")
    position: int = Field(default=0, description="How many events of the space's log it reflects.")
    as_of: datetime | None = None
    immediate: list[ContextItem] = []
    working: list[ContextItem] = []
    background: list[ContextItem] = []

    def to_prompt(self, max_tokens: int = 1000) -> str:
        """Write the bands as Markdown, leaving out the least important lines that do not fit."""
        lines: list[str] = []
        left = max_tokens
        for band, heading in HEADINGS.items():
            opening = [f"## {heading}"]
            if not lines and self.as_of:
                opening[0] += f" (as of {self.as_of:%a %Y-%m-%d %H:%M})"
            for item in getattr(self, band):
                added = [*opening, f"- {item.text}"]
                if (cost := sum(map(_tokens, added))) <= left:
                    lines += added
                    left -= cost
                    opening = []
        return "\n".join(lines)


def _tokens(line: str) -> int:
    """Overestimate a line's tokens, since the reader's tokenizer is unknown."""
    other_bytes = len(line.encode()) - len(line.encode("ascii", "ignore"))
    return 1 + len(ASCII_TOKEN.findall(line)) + math.ceil(other_bytes / BYTES_A_TOKEN)


class SpaceStats(BaseModel):
    """How much a space holds."""

    model_config = ConfigDict(defer_build=True)

    name: str
    events: int = Field(description="Not counting ticks and commands.")
    concepts: int = Field(description="Clusters that have crystallized.")
    intents: int
    open_intents: int
    signals: int = Field(description="The `seq` of its latest signal.")
    as_of: datetime | None
    timezone: str | None
    generation: int
    position: int = Field(description="The length of its log.")
    refolding: bool
