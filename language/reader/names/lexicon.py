"""The words of `data/names.toml`, arranged for looking up."""

from functools import lru_cache
from typing import Literal

from nucleate.language.lexicon import EMPTY_WORDS, VERBS, base_of, by_entry, entries, table, word_list

_TABLE = table("names")
_LISTS = {name: entries(listed) for name, listed in _TABLE["lists"].items()}

ABBREVIATIONS = _LISTS["abbreviations"]
ADDRESSES = _LISTS["addresses"]
AFTER_PASTIME = _LISTS["after_pastime"]
BARE_PLACES = _LISTS["bare_places"]
BEFORE_PASTIME = _LISTS["before_pastime"]
DOUBTFUL_LABELS = _LISTS["doubtful_labels"]
GREETINGS = _LISTS["greetings"]
HONORIFICS = _LISTS["honorifics"]
LAST_WORDS = _LISTS["last_words"]
MEASURES = _LISTS["measures"]
NEVER = _LISTS["never"]
PARENTS = _LISTS["parents"]
PARTICLES = _LISTS["particles"]
PASTIMES = _LISTS["pastimes"]
PLACE_LABELS = _LISTS["place_labels"]
PROJECT_WORDS = _LISTS["project_words"]
ROLES = _LISTS["roles"]

LABELS = PLACE_LABELS | _LISTS["other_labels"]
GIVEN_NAMES = word_list("given_names")
OWNERS = frozenset(("the", "my", "our", "your", "his", "her", "their"))
ARTICLES = OWNERS | {"a", "an"}

_COMMON = EMPTY_WORDS | VERBS | GREETINGS | ROLES | LABELS | PASTIMES | word_list("common_words")
_ENDINGS = ("s", "es", "er", "est", "y", "ful", "less")
_COMMON_SUFFIXES = ("ing", "ed", "ly", "tion", "sion", "ness", "ment", "ity", "ship", "ous", "ive", "able")

Kind = Literal["person", "place", "project", "event", "interest"]


ANYWHERE: dict[str, Kind] = by_entry(_TABLE["anywhere"])
DETERMINED: dict[str, Kind] = by_entry(_TABLE["determined"])
HEADS: dict[str, Kind] = by_entry(_TABLE["heads"])
BEFORE: dict[str, Kind] = by_entry(_TABLE["before"])
AFTER: dict[str, Kind] = by_entry(_TABLE["after"])


@lru_cache(maxsize=1 << 14)
def is_common(word: str) -> bool:
    """Whether a lower-case word is, or has the shape of, an everyday word."""
    word = word.removesuffix("'s").partition("-")[0]
    if word in GIVEN_NAMES:
        return False
    return (
        word in _COMMON
        or (len(word) > 5 and word.removesuffix("s").endswith(_COMMON_SUFFIXES))
        or any(word.removesuffix(ending) in _COMMON for ending in _ENDINGS)
        or base_of(word) is not None
    )
