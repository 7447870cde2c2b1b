"""A name, and the key under which it is stored and looked up."""

from functools import lru_cache
from typing import NamedTuple

from nucleate.language.lexicon import FUNCTION_WORDS, NUMERALS
from nucleate.language.reader.names.lexicon import ABBREVIATIONS, ARTICLES, GREETINGS, Kind
from nucleate.language.text import key_tokens

_BREAKS = frozenset(".,;:!?\n|()")
_NUMBER_SIGNS = frozenset(("number", "no", "nr"))
_REWRITTEN = _NUMBER_SIGNS.union(NUMERALS, ABBREVIATIONS)
_NO_EDGES = _BREAKS | FUNCTION_WORDS


class Name(NamedTuple):
    text: str
    """As it was written, without a leading article or a closing "'s"."""
    key: str
    """What two mentions of the same thing share."""
    kind: Kind | None
    """None when the text gives no cue."""
    sure: bool
    """Whether it is a name by its form alone, rather than by a capital that any word might have had."""


class NameMatch(NamedTuple):
    """A name, or None for words that only look like one, and the token after it."""

    name: Name | None
    stop: int


@lru_cache(maxsize=1 << 14)
def key_of(text: str) -> str:
    """The key of a name: "The allotment" gives "allotment", and "Plot nine's" gives "plot 9"."""
    words = [word for word in _words_of(text) if word not in _BREAKS]
    return " ".join(words[1:] if len(words) > 1 and words[0] in ARTICLES else words)


def phrases_in(text: str, longest: int = 3) -> list[str]:
    """The key of each run of up to `longest` words, for finding known names in any letter case.

    A run crosses no punctuation, and neither starts nor ends with a function word. Someone who is
    plainly spoken to ("hey jo!") is left out.
    """
    words = ["|", *_words_of(text), "|"]
    phrases = []
    for at, phrase in [(at, word) for at, word in enumerate(words) if word not in _NO_EDGES]:
        before = words[at - 1]
        if words[at + 1] not in _BREAKS or not (before == "," or before in GREETINGS):
            phrases.append(phrase)
        for word in words[at + 1 : at + longest]:
            if word in _BREAKS:
                break
            phrase = f"{phrase} {word}"
            if word not in FUNCTION_WORDS:
                phrases.append(phrase)
    return phrases


def _words_of(text: str) -> list[str]:
    tokens = key_tokens(text)
    if _REWRITTEN.isdisjoint(tokens):
        return [token.removesuffix("'s") for token in tokens]
    words: list[str] = []
    last = ""
    for token in tokens:
        if token in NUMERALS or token[0].isdigit():
            _add_number(words, token, last)
        elif token != "." or last not in ABBREVIATIONS:
            words.append(token.removesuffix("'s"))
        last = token
    return words


def _add_number(words: list[str], token: str, last: str) -> None:
    value = NUMERALS.get(token)
    if value is not None and value < 10 and NUMERALS.get(last, 0) >= 20:
        words[-1] = str(NUMERALS[last] + value)
        return
    if len(words) > 2 and words[-2:] == ["no", "."]:
        del words[-2:]
    elif len(words) > 1 and last in _NUMBER_SIGNS:
        words.pop()
    words.append(token.removesuffix("'s") if value is None else str(value))
