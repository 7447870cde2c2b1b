"""The tables, word lists and patterns in `data/`."""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files
from typing import Any

from nucleate.language.text import stem

READ_CHARACTERS = 4000
"""How much of a message is read for names, claims and stances."""

_LINK = re.compile(r"https?://\S+")

_SOURCE = tomllib.loads(files("nucleate.language").joinpath("data", "phrases.toml").read_text("utf-8"))

PHRASES = {
    name: re.compile(pattern.replace("'", "['\u2019]"), re.IGNORECASE | re.VERBOSE)
    for name, pattern in _SOURCE["patterns"].items()
}
TROUBLE_NOUNS: dict[str, str] = {
    word: noun for noun, words in _SOURCE["troubles"].items() for word in words.split()
}

_SMALL = """one two three four five six seven eight nine ten
eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"

NUMERALS = {word: value for value, word in enumerate(_SMALL.split(), 1)}
UNCHANGED_IN_THE_PAST = frozenset(("put", "cut", "set", "reset", "let", "read", "proofread"))


def table(name: str) -> dict[str, Any]:
    """The contents of `data/NAME.toml`."""
    return tomllib.loads(files("nucleate.language").joinpath("data", f"{name}.toml").read_text("utf-8"))


def entries(listed: str) -> frozenset[str]:
    """The entries of a list, which are separated by white space. `_` joins the words of one entry."""
    return frozenset(entry.replace("_", " ") for entry in listed.split())


def plain(text: str) -> str:
    """The part of a text that is read, with straight quotes and without links."""
    text = text[:READ_CHARACTERS]
    if not text.isascii():
        text = text.replace("\u2019", "'").replace("\u2018", "'")
        text = text.replace("\u201c", '"').replace("\u201d", '"')
    return _LINK.sub("|", text) if "://" in text else text


def word_list(name: str) -> frozenset[str]:
    """The words of `data/NAME.txt`, which are separated by white space. `#` starts a comment."""
    text = files("nucleate.language").joinpath("data", f"{name}.txt").read_text("utf-8")
    return frozenset(word for line in text.splitlines() for word in line.partition("#")[0].split())


FUNCTION_WORDS = word_list("function_words")
EMPTY_WORDS = FUNCTION_WORDS | word_list("small_talk")
NUMERALS |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}

_FORMS = [entry.split("/") for entry in word_list("verbs")]
_IRREGULAR = {form: base for base, *past in _FORMS for form in past}
VERBS = frozenset(base for base, *_ in _FORMS)
_BY_STEM = {stem(base): base for base in sorted(VERBS)}


def base_of(word: str) -> str | None:
    """The verb that a lower-case word is the past or the -ing form of."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    return _BY_STEM.get(stem(word)) if word.endswith(("ed", "ing")) and word not in VERBS else None


def past_of(verb: str) -> str:
    if irregular := next((past for base, *past in _FORMS if base == verb and past), None):
        return irregular[0]
    if verb in UNCHANGED_IN_THE_PAST:
        return verb
    if re.search(r"[^aeiou]y$", verb):
        return f"{verb[:-1]}ied"
    doubled = re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]|submit|cancel", verb)
    return verb.removesuffix("e") + (verb[-1] if doubled else "") + "ed"


@lru_cache(maxsize=1 << 16)
def root_of(word: str) -> str:
    """What words are matched by: "sent" and "sending" both give "send"."""
    return stem(_IRREGULAR.get(word, word))
