"""Whether a word can be what a conversation is about. "Pottery" can; "tough" and "advice" cannot."""

from functools import cache, lru_cache

from nucleate.language import gists
from nucleate.language.network import WEIGHT_STEP, stored_weights
from nucleate.language.wordlists import EMPTY_WORDS, word_list

SURE_ODDS = 3.0
"""The log odds at which a word is as good a subject, or as poor a one, as any."""

UNKNOWN = 0.5
NUMBER = 0.1
REACTIONS = word_list("reactions")
CONTRACTIONS = ("'ve", "'d", "'ll", "'re", "n't")

ENDINGS = {"es": 1.0, "ing": 1.0, "ed": 0.5, "er": 1.0, "est": 0.5, "en": 0.5, "ly": 0.0, "ally": 0.0}
"""What each leaves of its base's aptness."""

SHORTEST_BASE = 4


@cache
def _vague() -> frozenset[str]:
    return frozenset(stored_weights("subjects")["vague"].tobytes().decode().split())


@lru_cache(maxsize=gists.CACHED_WORDS)
def aptness(word: str) -> float:
    """From 0 to 1, for a lower-case word. A rare or foreign one has the benefit of the doubt."""
    if word in _vague() or word in REACTIONS or word.endswith(CONTRACTIONS):
        return 0.0
    if (vector := gists.vector_of(word)) is None:
        return NUMBER if word[0].isdigit() else _by_base(word)
    weights = stored_weights("subjects")
    odds = (int(weights["direction"] @ vector) / gists.LENGTH + int(weights["bias"][0])) * WEIGHT_STEP
    return min(1.0, max(0.0, (1 + odds / SURE_ODDS) / 2))


def _by_base(word: str) -> float:
    """A rare form of a common word is no better a subject than that: "tougher" goes by "tough"."""
    for ending, share in ENDINGS.items():
        if word.endswith(ending) and len(cut := word.removesuffix(ending)) >= SHORTEST_BASE:
            for base in (cut, f"{cut}e", f"{cut[:-1]}y" if cut[-1] == "i" else cut):
                if base in EMPTY_WORDS or base in REACTIONS:
                    return 0.0
                if gists.vector_of(base) is not None:
                    return min(UNKNOWN, share * aptness(base))
    return min(UNKNOWN, aptness(word[:-1])) if word.endswith("s") and len(word) > SHORTEST_BASE else UNKNOWN
