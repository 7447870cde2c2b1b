"""Cutting text into sentences and words."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

READ_CHARACTERS = 8000
"""A text is stored whole, but only this much of it is read for meaning."""

LONGEST_WORD = 40

# `\w` leaves out combining marks, and would cut Indic, Arabic and Hebrew words at every vowel.
LETTER = r"(?:[^\W_]|[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0970-\u0eff])"
WORD = re.compile(rf"{LETTER}+(?:'{LETTER}+)?")
ASCII_WORD = re.compile(r"[a-z0-9]+(?:'[a-z]+)?")
UNSPACED = re.compile(r"([\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]+)")
LINK = re.compile(r"https?://\S+")

# It opens with a plain class of characters, which lets the search skip ahead.
_END = re.compile(
    r"""[\n|.!?] (?: (?<=[\n|]) | (?<!\b(?i:dr|mr|ms|st|vs)\.) (?<!\b(?i:mrs)\.) ["')]? (?=\s) )""",
    re.VERBOSE,
)


def split_words(text: str) -> list[str]:
    """The words of a text, in lower case. Scripts without spaces give overlapping pairs of characters."""
    text = text[:READ_CHARACTERS]
    if "://" in text:
        text = LINK.sub(" ", text)
    if text.isascii():
        words: list[str] = ASCII_WORD.findall(text.lower())
    else:
        text = unicodedata.normalize("NFKC", text).replace("\u2019", "'").lower()
        words = WORD.findall(UNSPACED.sub(_as_pairs, text))
    return [word for word in words if len(word) <= LONGEST_WORD]


def _as_pairs(run: re.Match[str]) -> str:
    return f" {' '.join(run[0][start : start + 2] for start in range(max(1, len(run[0]) - 1)))} "


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """The English stem of a lower-case word."""
    # A stemmer must not be shared between threads, and a new one costs less than a lock.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


def sentences_of(text: str) -> list[str]:
    """Each sentence, with the mark that ends it."""
    stops = [end.end() for end in _END.finditer(text)]
    return [text[start:stop] for start, stop in zip([0, *stops], [*stops, len(text)], strict=True)]


def lower_aligned(text: str) -> str:
    """In lower case, with every character in its place. Only the dotted I would become two."""
    return text.replace("\u0130", "i").lower()
