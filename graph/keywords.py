"""The words that a cluster is known by."""

from collections.abc import Iterable

from nucleate.graph import tuning
from nucleate.language.encoder import Term
from nucleate.language.words import stem

TITLE_WORDS = 3
TITLE_SHARE = 0.4
"""A word makes the title only with this share of the first word's weight."""


def with_terms(keywords: dict[str, float], terms: Iterable[Term]) -> dict[str, float]:
    """Add an event's terms and keep the heaviest. On a tie the newer stays, so a new word can get in."""
    weights = dict(keywords)
    for word, weight, _ in terms:
        weights[word] = weights.pop(word, 0.0) + weight
    kept = sorted(weights, key=weights.__getitem__)[-tuning.KEYWORDS :]
    return {word: weights[word] for word in kept}


def title_from(keywords: dict[str, float]) -> str:
    """The heaviest few words, one for each stem."""
    chosen: dict[str, str] = {}
    least = TITLE_SHARE * max(keywords.values())
    for word, weight in reversed(keywords.items()):
        if weight < least or len(chosen) == TITLE_WORDS:
            break
        chosen.setdefault(stem(word), word)
    return ", ".join(chosen.values()).capitalize()
