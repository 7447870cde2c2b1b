"""The form under which a name is kept and looked up."""

from functools import lru_cache

from nucleate.language.lexicon import FUNCTION_WORDS, NUMERALS
from nucleate.language.reader.names.lexicon import ABBREVIATIONS, ARTICLES, GREETINGS
from nucleate.language.text import key_tokens

_BREAKS = frozenset(".,;:!?\n|()")
_NUMBER_SIGNS = frozenset(("number", "no", "nr"))
_REWRITTEN = _NUMBER_SIGNS.union(NUMERALS, ABBREVIATIONS)
_NO_EDGES = _BREAKS | FUNCTION_WORDS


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
    pieces = key_tokens(text)
    if _REWRITTEN.isdisjoint(pieces):
        return [piece.removesuffix("'s") for piece in pieces]
    words: list[str] = []
    last = ""
    for piece in pieces:
        if piece in NUMERALS or piece[0].isdigit():
            _add_number(words, piece, last)
        elif piece != "." or last not in ABBREVIATIONS:
            words.append(piece.removesuffix("'s"))
        last = piece
    return words


def _add_number(words: list[str], piece: str, last: str) -> None:
    value = NUMERALS.get(piece)
    if value is not None and value < 10 and NUMERALS.get(last, 0) >= 20:
        words[-1] = str(NUMERALS[last] + value)
        return
    if len(words) > 2 and words[-2:] == ["no", "."]:
        del words[-2:]
    elif len(words) > 1 and last in _NUMBER_SIGNS:
        words.pop()
    words.append(piece.removesuffix("'s") if value is None else str(value))
