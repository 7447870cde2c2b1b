"""Whether a word can be what a conversation is about. "Pottery" can; "tough" and "advice" cannot."""

from functools import cache, lru_cache

from nucleate.language import gists
from nucleate.language.network import WEIGHT_STEP, stored_weights

SURE_ODDS = 3.0
"""The log odds at which a word is as good a subject, or as poor a one, as any."""

UNKNOWN = 0.5
NUMBER = 0.1


@cache
def _vague() -> frozenset[str]:
    return frozenset(stored_weights("subjects")["vague"].tobytes().decode().split())


@lru_cache(maxsize=gists.CACHED_WORDS)
def aptness(word: str) -> float:
    """From 0 to 1, for a lower-case word. A rare or foreign one has the benefit of the doubt."""
    if word in _vague():
        return 0.0
    if (vector := gists.vector_of(word)) is None:
        return NUMBER if word[0].isdigit() else UNKNOWN
    weights = stored_weights("subjects")
    odds = (int(weights["direction"] @ vector) / gists.LENGTH + int(weights["bias"][0])) * WEIGHT_STEP
    return min(1.0, max(0.0, (1 + odds / SURE_ODDS) / 2))
