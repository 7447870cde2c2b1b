"""Words that a prefix turns into their opposites, which their vectors do not show."""

import re
from collections.abc import Collection
from functools import lru_cache

from nucleate.language.gists import CACHED_WORDS, vector_of

NEGATED = re.compile(r"(?:un|non|dis|anti|im(?=[mp])|il(?=l)|ir(?=r)|in)([a-z]{4,})")


@lru_cache(maxsize=CACHED_WORDS)
def _negates(word: str) -> str | None:
    found = NEGATED.fullmatch(word)
    return found[1] if found and vector_of(found[1]) is not None else None


def opposed(ones: Collection[str], others: Collection[str]) -> bool:
    """Whether one side has only "unhealthy", say, where the other has only "healthy"."""
    for negative, positive in ((ones, others), (others, ones)):
        for word in negative:
            if (
                (base := _negates(word))
                and base in positive
                and base not in negative
                and word not in positive
            ):
                return True
    return False
