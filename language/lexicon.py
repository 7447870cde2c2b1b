"""The word lists, patterns and tables in `data/`, and the base forms of English words."""

import re
import tomllib
from collections.abc import Mapping
from functools import lru_cache
from importlib.resources import files
from typing import Any, TypeVar

import Stemmer

DATA = files("nucleate.language") / "data"

Key = TypeVar("Key")


def table(name: str) -> dict[str, Any]:
    """The contents of `data/NAME.toml`."""
    return tomllib.loads((DATA / f"{name}.toml").read_text("utf-8"))


def word_list(name: str) -> frozenset[str]:
    """The words of `data/NAME.txt`, which are separated by white space. `#` starts a comment."""
    lines = (DATA / f"{name}.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines for word in line.partition("#")[0].split())


def entries(listed: str) -> frozenset[str]:
    """The entries of a list, which are separated by white space. `_` joins the words of one entry."""
    return frozenset(entry.replace("_", " ") for entry in listed.split())


def by_entry(lists: Mapping[Key, str]) -> dict[str, Key]:
    """Map each entry of some named lists to the name of its list."""
    return {entry: name for name, listed in lists.items() for entry in sorted(entries(listed))}


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """The English stem of a lower-case word."""
    # A stemmer must not be shared between threads, and a new one costs less than a lock.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


@lru_cache(maxsize=1 << 16)
def root_of(word: str) -> str:
    """The stem, also of an irregular verb: "sent" and "sending" both give "send"."""
    return stem(_IRREGULAR.get(word, word))


def base_of(word: str) -> str | None:
    """The verb that a lower-case word is the past or the -ing form of."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    return _BY_STEM.get(stem(word)) if word.endswith(("ed", "ing")) and word not in VERBS else None


FUNCTION_WORDS = word_list("function_words")
EMPTY_WORDS = FUNCTION_WORDS | word_list("small_talk")
"""The stop words, which say nothing about a topic."""

_NUMBERS = table("words")["numbers"]
NUMERALS = {word: value for value, word in enumerate(_NUMBERS["cardinals"].split(), 1)}
NUMERALS |= {word: 10 * value for value, word in enumerate(_NUMBERS["tens"].split(), 2)}
ORDINALS = {word: value for value, word in enumerate(_NUMBERS["ordinals"].split(), 1)} | {"thirtieth": 30}
TENS = [word for word, value in NUMERALS.items() if value >= 20]
ONES = [word for word, value in (NUMERALS | ORDINALS).items() if value < 10]
"""The words that can follow one of `TENS`, as in "twenty-one" and "twenty-first"."""

VERB_FORMS = [entry.split("/") for entry in word_list("verbs")]
"""For each verb, its base form and then any irregular past forms."""
VERBS = frozenset(base for base, *_ in VERB_FORMS)
_IRREGULAR = {form: base for base, *past in VERB_FORMS for form in past}
_BY_STEM = {stem(base): base for base in sorted(VERBS)}

_PHRASES = table("phrases")
PHRASES = {
    name: re.compile(pattern.replace("'", "['\u2019]"), re.IGNORECASE | re.VERBOSE)
    for name, pattern in _PHRASES["patterns"].items()
}
TROUBLE_NOUNS: dict[str, str] = by_entry(_PHRASES["troubles"])
