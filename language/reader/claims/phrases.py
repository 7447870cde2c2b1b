"""Where a noun phrase ends, and whether a phrase names something that a person likes or dislikes."""

from nucleate.language.lexicon import EMPTY_WORDS, FUNCTION_WORDS, NUMERALS, base_of
from nucleate.language.reader.claims.lexicon import (
    ADVERBS,
    FORMS,
    NOUNS,
    PREPOSITIONS,
    PRONOUNS,
    SINGULARS,
    STOPS,
)
from nucleate.language.reader.names.lexicon import ANYWHERE, DETERMINED, GIVEN_NAMES, PASTIMES
from nucleate.language.text import Tokens

LONGEST_OBJECT = 7
"""In words. A longer one is a story, not a value."""

_LINKS = frozenset(("and", "or", "&"))
_TIME_UNITS = frozenset(("day", "days", "week", "weeks", "month", "months", "year", "years"))

LONGEST_LIST = 6
"""In items."""

Spans = list[tuple[int, int]]

_STARTS_A_CLAUSE = frozenset(FORMS.values()).union(
    FORMS, ("was", "were", "will", "can", "would", "had", "not")
)
_SPOKEN_VERBS = frozenset(
    ("love", "need", "want", "know", "think", "feel", "get", "go", "never", "just", "almost")
)
_MODIFIERS = frozenset(("frozen", "written", "spoken"))
_CONTENTFUL = frozenset(("morning", "mornings", "evening", "weekends", "mondays"))


def _unstretched(word: str) -> str:
    """The word that "tooo" or "himmm" draws out."""
    if len(word) < 4 or not word[-1] == word[-2] == word[-3]:
        return word
    return "too" if word.rstrip("o") == "t" else word.rstrip(word[-1]) + word[-1]


def stops_at(lower: list[str], at: int) -> bool:
    """Whether no object can run on through this token."""
    word = _unstretched(lower[at])
    if not word[0].isalnum() or word in STOPS or f"{word} {lower[at + 1]}" in STOPS:
        return True
    if word == "last" and lower[at + 1] in SINGULARS["months"]:
        return True
    return lower[at + 1] in _TIME_UNITS and (word in NUMERALS or word.isdigit() or word == "a")


def end_of_noun(lower: list[str], at: int) -> int:
    """The token after a noun and the words before it. `at` itself if there is none."""
    stop = at
    while not (stops_at(lower, stop) or lower[stop] in PREPOSITIONS or lower[stop] in _LINKS):
        if stop - at == LONGEST_OBJECT or _unstretched(lower[stop]) in PRONOUNS:
            return at
        stop += 1
    return stop


def _end_of_phrase(lower: list[str], at: int) -> int:
    """The token after a noun and what qualifies it. `at` itself if any of that needs the context."""
    stop = at
    while not (stops_at(lower, stop) or lower[stop] in _LINKS):
        if stop - at == LONGEST_OBJECT or _unstretched(lower[stop]) in PRONOUNS:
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


def taste(tokens: Tokens, at: int) -> Spans:
    """Each thing in "olives", "hiking in the hills" or "tea, cake and jazz"."""
    lower = tokens.lower
    if " ".join(lower[at : at + 3]) in SINGULARS["pairs"]:
        return [(at, max(at + 3, end_of_noun(lower, at + 2)))]
    if lower[at] == "to":
        # "I like to think" and "I hate to say" are manners of speaking.
        stop = _end_of_phrase(lower, at + 1)
        pastime = any(f"{stem}ing" in PASTIMES or f"{stem}ing" in ANYWHERE for stem in _stems(lower[at + 1]))
        return [(at, stop)] if pastime and stop > at + 1 else []
    stop = _end_of_phrase(lower, at)
    if not _is_a_taste(tokens, at, stop) or _is_cut_off(lower, at, stop):
        return []
    return _listed(tokens, at, stop)


def preference(tokens: Tokens, at: int) -> Spans:
    """The first thing in "tea to coffee"."""
    stop = end_of_noun(tokens.lower, at)
    if tokens.lower[stop] in ("to", "over"):
        return [(at, stop)] if _is_a_taste(tokens, at, stop) else []
    return taste(tokens, at)


def _stems(verb: str) -> tuple[str, ...]:
    return verb, verb.removesuffix("e"), verb + verb[-1]


def _is_a_taste(tokens: Tokens, at: int, stop: int) -> bool:
    written, lower = tokens
    words = lower[at:stop]
    if not words or words[0] in PREPOSITIONS or words[0] in ("a", "an", "some", "no", "more", "any", "every"):
        return False
    if all(word in EMPTY_WORDS and word not in _CONTENTFUL for word in words) or words[-1].endswith("'s"):
        return False
    if _is_filler(words):
        return False
    head = lower[max(at, end_of_noun(lower, at) - 1)]
    if head in NOUNS["reactions"] or words[0] in NOUNS["reactions"]:
        return False
    if words[0] == "the":
        # "The" points at something just shown or said, unless the thing is known by itself.
        known = " ".join(words[1:]) in DETERMINED or words[-1] in ("outdoors", "sea", "ocean", "mountains")
        return known or (
            written[at + 1][0].isupper() and written[stop - 1][0].isupper() and not written[at].isupper()
        )
    return not (words[0].endswith("'s") and words[0][:-2] in GIVEN_NAMES)


def _is_filler(words: list[str]) -> bool:
    """Whether "like" only paused the sentence: "I like went home", "we like talked for hours"."""
    first = words[0]
    if first.endswith("ed"):
        return len(words) == 1 or words[1] in FUNCTION_WORDS
    if first.endswith("ly") and first in EMPTY_WORDS:
        return True
    return first in _SPOKEN_VERBS or (
        not first.endswith("ing") and base_of(first) is not None and first not in _MODIFIERS
    )


def _is_cut_off(lower: list[str], at: int, stop: int) -> bool:
    """Whether the phrase turns out to be a subject, or to lack the noun that its last word waits for."""
    if lower[stop] in _STARTS_A_CLAUSE:
        return True
    if lower[stop] in ("i", "we") and "the" in lower[at:stop]:
        return True
    if lower[stop] == "," and lower[stop - 2] in ("a", "an") and not stops_at(lower, stop + 1):
        return True
    last = lower[stop - 1]
    waits = (
        last.endswith("ing") and last not in PASTIMES and last not in ANYWHERE and base_of(last) is not None
    )
    return (waits and stop == at + 1 and lower[stop][0].isalnum()) or last in ("being", "getting", "having")


def _listed(tokens: Tokens, at: int, stop: int) -> Spans:
    """The items of a list that "and" closes. Without one, what follows a comma is something else."""
    lower = tokens.lower
    spans = [(at, stop)]
    while len(spans) < LONGEST_LIST and lower[stop] in (",", "and", "or", "&"):
        start = stop + 2 if lower[stop] == "," and lower[stop + 1] in ("and", "or") else stop + 1
        closes = lower[start - 1] != ","
        stop = _end_of_phrase(lower, start)
        alike = lower[start].endswith("ing") == lower[at].endswith("ing") or stop == start + 1
        if not alike or not _is_a_taste(tokens, start, stop) or _is_cut_off(lower, start, stop):
            break
        if (
            lower[start] in _STARTS_A_CLAUSE
            or lower[start] in EMPTY_WORDS
            or (not stops_at(lower, stop) and closes)
        ):
            break
        spans.append((start, stop))
        if closes:
            return _with_shared_noun(lower, spans)
    return spans[:1]


def _with_shared_noun(lower: list[str], spans: Spans) -> Spans:
    """Keep "red and white wine" and "books on art and travel" whole."""
    (at, stop), (start, end) = spans[0], spans[-1]
    qualified = not PREPOSITIONS.isdisjoint(lower[at:stop])
    if len(spans) == 2 and qualified and not lower[start].endswith("ing"):
        return [(at, end)]
    shares = len(spans) == 2 and stop == at + 1 and end > start + 1 and not lower[at].endswith(("ing", "s"))
    return [(at, end)] if shares and lower[at] not in ANYWHERE and lower[at] not in NOUNS["foods"] else spans
