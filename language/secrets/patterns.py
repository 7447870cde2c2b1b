"""What a secret is, and the patterns of `data/secrets.toml`."""

import re
from typing import NamedTuple

from nucleate.language.lexicon import entries, table

MASK = "***"
"""It has no letters, so it adds no word to a topic or a title. No secret is shorter."""

_TABLE = table("secrets")
SHAPES = {name: re.compile(pattern, re.VERBOSE) for name, pattern in _TABLE["shapes"].items()}
PATTERNS = {name: re.compile(pattern, re.VERBOSE) for name, pattern in _TABLE["patterns"].items()}
WORDS = {name: entries(listed) for name, listed in _TABLE["words"].items()}
NAME = re.compile(
    "(?:" + "|".join(f"(?P<{kind}>{names})" for kind, names in _TABLE["names"].items()) + ")(?![a-z])",
    re.VERBOSE,
)
"""The name of a secret, in lower case. The group that matched is its kind."""

STEMS = tuple(WORDS["stems"])
ASCII_STEMS = tuple(filter(str.isascii, STEMS))
AROUND_STEM_CHARACTERS = 60

BEFORE_CHARACTERS = 120


class Secret(NamedTuple):
    start: int
    end: int
    kind: str
    """`password`, `passphrase`, `pin`, `card` or `key`."""


def secret_names_in(lower: str) -> list[re.Match[str]]:
    """Each word such as "password" or "PIN". Every one holds a stem, and stems are far faster to look for."""
    if not (stems := [stem for stem in (ASCII_STEMS if lower.isascii() else STEMS) if stem in lower]):
        return []
    first, last = min(map(lower.find, stems)), max(map(lower.rfind, stems))
    return list(NAME.finditer(lower, max(0, first - AROUND_STEM_CHARACTERS), last + AROUND_STEM_CHARACTERS))


def before(pattern: str, lower: str, position: int) -> re.Match[str] | None:
    """Match a pattern that ends in `$` against what leads up to a position."""
    return PATTERNS[pattern].search(lower, max(0, position - BEFORE_CHARACTERS), position)
