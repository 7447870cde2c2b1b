"""How strongly a message is felt, for better or worse."""

from collections.abc import Sequence

from nucleate.language.lexicon import entries, table

_TABLE = table("feelings")
WEIGHTS = {word: float(weight) for weight, words in _TABLE["weights"].items() for word in entries(words)}
RAISING = entries(_TABLE["raising"]["words"])
NEGATIONS = frozenset(("not", "no", "isn't", "wasn't", "aren't", "don't", "didn't"))
RAISED, NEGATED = 1.5, 0.3
EXCLAIMED = 0.25
_FELT = frozenset(WEIGHTS)


def intensity(text: str, words: Sequence[str]) -> float:
    """From 0 to 1, given the text and its words. English only."""
    total = EXCLAIMED * ("!!" in text)
    for word in sorted(_FELT.intersection(words)):
        before = words[max(0, words.index(word) - 1)]
        total += WEIGHTS[word] * (RAISED if before in RAISING else NEGATED if before in NEGATIONS else 1)
    return round(min(1.0, total), 2)
