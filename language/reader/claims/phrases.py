"""Where a noun phrase ends."""

from nucleate.language.lexicon import NUMERALS
from nucleate.language.reader.claims.lexicon import ADVERBS, PREPOSITIONS, PRONOUNS, SINGULARS, STOPS

LONGEST_OBJECT = 7
"""In words. A longer one is a story, not a value."""

_LINKS = frozenset(("and", "or", "&"))
_SPANS = frozenset(("day", "days", "week", "weeks", "month", "months", "year", "years"))


def unstretched(word: str) -> str:
    """The word that "tooo" or "himmm" draws out."""
    if len(word) < 4 or not word[-1] == word[-2] == word[-3]:
        return word
    return "too" if word.rstrip("o") == "t" else word.rstrip(word[-1]) + word[-1]


def stops_at(lower: list[str], at: int) -> bool:
    """Whether no object can run on through this token."""
    word = unstretched(lower[at])
    if not word[0].isalnum() or word in STOPS or f"{word} {lower[at + 1]}" in STOPS:
        return True
    if word == "last" and lower[at + 1] in SINGULARS["months"]:
        return True
    return lower[at + 1] in _SPANS and (word in NUMERALS or word.isdigit() or word == "a")


def end_of_noun(lower: list[str], at: int) -> int:
    """The token after a noun and the words before it. `at` itself if there is none."""
    stop = at
    while not (stops_at(lower, stop) or lower[stop] in PREPOSITIONS or lower[stop] in _LINKS):
        if stop - at == LONGEST_OBJECT or unstretched(lower[stop]) in PRONOUNS:
            return at
        stop += 1
    return stop


def end_of_phrase(lower: list[str], at: int) -> int:
    """The token after a noun and what qualifies it. `at` itself if any of that needs the context."""
    stop = at
    while not (stops_at(lower, stop) or lower[stop] in _LINKS):
        if stop - at == LONGEST_OBJECT or unstretched(lower[stop]) in PRONOUNS:
            return at
        stop += 1
    while stop > at and lower[stop - 1] in ADVERBS:
        stop -= 1
    word = lower[stop]
    cut_short = word in ("that", "which", "who", "where", "when", "it", "than") or word == '"'
    if (word, lower[stop + 1]) == ("that", "much"):
        cut_short = False
    if word == "it" and lower[stop + 1] in ("is", "was", "has", "helps", "makes"):
        cut_short = False
    dangling = lower[stop - 1] in PREPOSITIONS - {"up"} or lower[stop - 1] in ("a", "an", "the", "my", "our")
    return at if cut_short or dangling else stop
