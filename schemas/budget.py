"""Fitting lines of Markdown into a number of tokens."""

import math
import re
from collections.abc import Iterable, Sequence

ASCII_TOKEN = re.compile(r"[A-Za-z]{1,4}|[0-9]{1,2}|[!-~]")
BYTES_A_TOKEN = 2

Section = tuple[str, Sequence[str]]
"""A heading, and its items with the most important first."""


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
