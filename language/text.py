"""The one place where text is cut into sentences, words and tokens.

Most callers want `split_sentences` and `split_words`. Each other cut says why its reader needs it.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from enum import Enum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from nucleate.language.lexicon import ONES, TENS

READ_CHARACTERS = 8000
"""A text is stored whole, but only this much of it is read for its topic."""
PARSED_CHARACTERS = 4000
"""This much of a text is read for acts, names, claims and stances, which costs more."""
LONGEST_WORD = 40
"""In characters."""

CAPTION = re.compile(
    r"\[(?:[^\[\]\n]{0,20}\b)?(?:photo|image|picture|video|audio|sticker|attach\w*)\b[^\[\]]*\]", re.I
)
"""An app's caption for an attachment, which is not part of what the sender said."""

_LINK = re.compile(r"https?://\S+")


def plain_text(text: str) -> str:
    """The part of a text that is parsed, with straight quotes, and with `|` in place of each link."""
    text = text[:PARSED_CHARACTERS]
    if not text.isascii():
        text = text.replace("\u2019", "'").replace("\u2018", "'")
        text = text.replace("\u201c", '"').replace("\u201d", '"')
    return _LINK.sub("|", text) if "://" in text else text


def lower_aligned(text: str) -> str:
    """Lower the case and keep every character's offset. `str.lower` turns the dotted I into two."""
    return text.replace("\u0130", "i").lower()


# Sentences


class SentenceEnd(Enum):
    """What ends a sentence. Readers differ in whether a wrong cut or a missed one does them more harm."""

    # It opens with a plain class of characters, which lets the search skip ahead.
    USUAL = re.compile(
        r"""[\n|.!?](?:(?<=[\n|])|(?<!\b(?i:dr|mr|ms|st|vs)\.)(?<!\b(?i:mrs)\.)["')]?(?=\s))"""
    )
    """A line break, a link in `plain_text`, or a mark before a space. "Dr. Lee" stays whole."""

    ANY_MARK = re.compile(r"(?:[!?\n\u3002\uff01\uff1f\u061f]|\.(?!\d))+")
    """Any script's mark, even with no space after it, for readers that must not mix two sentences' words."""

    NOT_BEFORE_LOWER_CASE = re.compile(r"(?<=[.!?])\s+(?=[^a-z])|\n")
    """For sentences that are shown to people: "well... maybe not" is quoted whole."""

    NOT_IN_A_DATE = re.compile(
        r"[.!?\n](?:(?<=\n)|(?<=[a-z]{2}.)(?= [A-Z])(?! (?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)))"
    )
    """For the date grammar, in which "Jan. 5", "5 p.m. Friday" and "Wed. March 3" are each one phrase."""

    NOT_AFTER_A_QUESTION = re.compile(r"[.!] ")
    """For masking, which must still find a password that follows a question mark or a line break."""


def split_sentences(text: str, end: SentenceEnd = SentenceEnd.USUAL) -> list[str]:
    """Each sentence, with the mark that ends it. The last is empty if the text ends with such a mark."""
    return [text[start:stop] for start, stop in sentence_spans(text, end)]


def sentence_spans(text: str, end: SentenceEnd) -> Iterator[tuple[int, int]]:
    return pairwise([0, *(found.end() for found in end.value.finditer(text)), len(text)])


# Words

# `\w` leaves out combining marks, and would cut Indic, Arabic and Hebrew words at every vowel.
_LETTER = r"(?:[^\W_]|[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0970-\u0eff])"
_WORD = re.compile(rf"{_LETTER}+(?:'{_LETTER}+)?")
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:'[a-z]+)?")
UNSPACED = re.compile(r"([\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]+)")
_WORD_RUN = re.compile(r"\w+")
_TO_ASCII_WORDS = re.sub(rb"[^a-z0-9]", b" ", bytes(range(256)).lower())


def split_words(text: str) -> list[str]:
    """The words of a text, in lower case. Scripts without spaces give overlapping pairs of characters."""
    text = text[:READ_CHARACTERS]
    if "://" in text:
        text = _LINK.sub(" ", text)
    if text.isascii():
        words: list[str] = _ASCII_WORD.findall(text.lower())
    else:
        text = unicodedata.normalize("NFKC", text).replace("\u2019", "'").lower()
        words = _WORD.findall(UNSPACED.sub(_as_pairs, text))
    return [word for word in words if len(word) <= LONGEST_WORD]


def _as_pairs(run: re.Match[str]) -> str:
    return f" {' '.join(run[0][start : start + 2] for start in range(max(1, len(run[0]) - 1)))} "


def verbatim_words(text: str) -> list[str]:
    """Every run of word characters, case-folded. A check for copied text may skip no link or long word."""
    return _WORD_RUN.findall(text.casefold())


def ascii_words(text: str) -> list[bytes]:
    """A rough cut for prefilters, several times faster than any pattern. "I'm" gives "i" and "m"."""
    return text.encode("ascii", "replace").translate(_TO_ASCII_WORDS).split()


# Words for the search index

_LONG_CODE = re.compile(rf"\b[0-9A-Za-z]{{{LONGEST_WORD + 1},}}")
_TO_ZEROS = re.sub(rb"[0-9A-Za-z]", b"0", bytes(range(256)))
_SYMBOL = re.compile(r"[\u2190-\u2bff\U0001f000-\U0001f3fa\U0001f400-\U0001faff]")
_IDEOGRAPH = re.compile(r"[\u3400-\u9fff]")
_LAST_SPACE = re.compile(r"(?s).*\s")


def index_words(text: str, words: list[str] | None = None) -> list[str]:
    """All that a search finds a text of any length by. `words` is `split_words(text)`, if that is at hand."""
    if words is None or len(text) > READ_CHARACTERS:
        return [word for part in _readable_parts(text) for word in index_words(part, split_words(part))]
    # One ideograph can be a whole word, which the pairs from `split_words` would never match.
    return words + literals_of(text) + ([] if text.isascii() else _IDEOGRAPH.findall(text))


def literals_of(text: str) -> list[str]:
    """What `split_words` leaves out but people search for: parts of links, long codes and emoji."""
    text = text[:READ_CHARACTERS]
    # Few texts have a long code, and this test is many times faster than the pattern.
    has_code = b"0" * (LONGEST_WORD + 1) in text.encode("ascii", "replace").translate(_TO_ZEROS)
    found = [code.lower() for code in _LONG_CODE.findall(text)] if has_code else []
    if "://" in text:
        found += split_words(
            " ".join(link.partition("://")[2] for link in _LINK.findall(text)).replace(":", " ")
        )
    return found if text.isascii() else found + _SYMBOL.findall(text)


def _readable_parts(text: str) -> Iterator[str]:
    """Parts of at most `READ_CHARACTERS`. They are cut at a space, or else overlap by more than a word."""
    start = 0
    while (end := start + READ_CHARACTERS) < len(text):
        space = _LAST_SPACE.match(text, start + READ_CHARACTERS // 2, end)
        yield text[start : space.end() if space else end]
        start = space.end() if space else end - 2 * LONGEST_WORD
    yield text[start:]


# Tokens, which are words and punctuation marks

MARGIN = 3
"""How many line breaks pad `Tokens` at each end, so that a rule can look this far without a bounds check."""

_TOKEN = re.compile(r"\w++(?>(?:['&-]\w++|[.:,/](?<=\d.)\d\w*+)*)|\S")
_KEY_TOKEN = re.compile(r"\w++(?>(?:'\w++|\.(?<=\d\.)\d\w*+)*)|[.,;:!?\n|()]")
_ACCENT = re.compile("[\u0300-\u036f]")
_CLAUSE_TOKEN = re.compile(r"https?://\S+|\d+(?:[:./,]\d+)*\w*|\w+(?:'\w+)?|[.!?]+|(?<!\w)-+|[^\w\s-]")
_SPACED_LETTER = rf"(?:(?![\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]){_LETTER})"
_TAGGED_WORD = re.compile(
    rf"https?://[!-~]*[\w/]|{_SPACED_LETTER}+(?:(?:[._@]|(?<=\d)[:,/](?=\d))(?![A-Z]){_SPACED_LETTER}+)*"
    r"(?:['\u2019](?:s|t|d|m|ll|ve|re)\b)?|\S"
)
_TIME_TOKEN = re.compile(
    rf"""
    (?=\S|\n)(?:
      (?:https?://|www\.)\S+
    | (?:{"|".join(TENS)})[ -](?:{"|".join(ONES)})\b
    | [ap](?:\.\ ?m\b\.?|\ m\b) | o'?\ clock\b
    | (?P<suffix>(?<=[0-9])[aphmtz](?![a-z]))
    | [^\W\d_]+(?:'(?!s\b)[^\W\d_]+)* | 's\b
    | 2(?:moro|morrow|mrw|nite|night|day)\b
    | (?P<ordinal>[0-9]{{1,2}}(?:st|nd|rd|th)(?![a-z]))
    | (?P<digits>[0-9]+)
    | (?P<separator>(?<=\w)[-/.:\\](?=\w))
    | (?P<dot>\.(?=,|\ [0-9a-z]))
    | \S | \n
    )""",
    re.VERBOSE,
)
_TO_PLAIN_MARKS = str.maketrans("\u2019\u2013\u2014\u00a0\u202f", "'--  ")


class Tokens(NamedTuple):
    """The same tokens twice: as they were written, and in lower case."""

    written: list[str]
    lower: list[str]

    @classmethod
    def of(cls, written: list[str]) -> "Tokens":
        return cls(written, " ".join(written).lower().split(" "))

    def text(self, start: int, stop: int) -> str:
        """A run of tokens as a name is written, without a closing "'s"."""
        return " ".join(self.written[start:stop]).replace(" .", ".").replace("# ", "#").removesuffix("'s")


def tokenize(text: str) -> Tokens:
    """The tokens in which names and claims are found. "Jo-Ann", "R&D" and "9:30" are one each."""
    written = ["\n"] * MARGIN
    for line in text.split("\n"):
        # Most words stand between two spaces, and a pattern is several times slower than `split`.
        for chunk in line.split():
            if chunk.isalpha():
                written.append(chunk)
            else:
                written += _tokenize_chunk(chunk)
        written.append("\n")
    return Tokens.of(written + ["\n"] * MARGIN)


@lru_cache(maxsize=1 << 12)
def _tokenize_chunk(chunk: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(chunk))


def key_tokens(text: str) -> list[str]:
    """Tokens without case, accents or hyphens, so that "Zoë-Ann" and "zoe ann" share one stored key."""
    text = plain_text(text).casefold()
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return _KEY_TOKEN.findall(text)


def clause_tokens(text: str) -> list[str]:
    """The lower-case words and marks of a clause. A contraction, a number and a link are one each."""
    return _CLAUSE_TOKEN.findall(text.lower().replace("\u2019", "'"))


def tagged_words(text: str) -> list[tuple[int, int]]:
    """Where the words and marks lie that the reader tags whole. An ideograph is a word, and so is a link."""
    return [word.span() for word in _TAGGED_WORD.finditer(text)]


def time_tokens(text: str, spans: Iterable[tuple[int, int]]) -> Iterator[re.Match[str]]:
    """The lower-case tokens in some spans, for the date grammar, which reads "5:30pm" as four.

    A match's `lastgroup` names the kind of a token that is not a word.
    """
    lower = text.lower() if text.isascii() else lower_aligned(text.translate(_TO_PLAIN_MARKS))
    for span in spans:
        yield from _TIME_TOKEN.finditer(lower, *span)
