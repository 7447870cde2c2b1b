"""How strongly a message is felt, for better or worse."""

from collections.abc import Sequence

from nucleate.language.lexicon import by_entry, entries, table

_TABLE = table("feelings")
WEIGHTS = {word: float(weight) for word, weight in by_entry(_TABLE["weights"]).items()}
INTENSIFIERS = entries(_TABLE["lists"]["intensifiers"])
NEGATIONS = entries(_TABLE["lists"]["negations"])
INTENSIFIED, NEGATED = 1.5, 0.3
EXCLAIMED = 0.25
_EMOTIONAL_WORDS = frozenset(WEIGHTS)


def intensity(text: str, words: Sequence[str]) -> float:
    """From 0 to 1, given the text and its words. English only."""
    total = EXCLAIMED * ("!!" in text)
    for word in sorted(_EMOTIONAL_WORDS.intersection(words)):
        before = words[max(0, words.index(word) - 1)]
        total += WEIGHTS[word] * (
            INTENSIFIED if before in INTENSIFIERS else NEGATED if before in NEGATIONS else 1
        )
    return round(min(1.0, total), 2)
