"""What a text is matched by. Only its first `READ_CHARACTERS` are read."""

import re
import unicodedata
from collections.abc import Iterator
from hashlib import blake2b

from nucleate.language.text import LINK, LONGEST_WORD, READ_CHARACTERS, split_words

LONG_CODE = re.compile(rf"\b[0-9A-Za-z]{{{LONGEST_WORD + 1},}}")
AS_RUNS = re.sub(rb"[0-9A-Za-z]", b"0", bytes(range(256)))
LONG_RUN = b"0" * (LONGEST_WORD + 1)
"""With these two, a text without a long code is passed over many times faster than by the pattern."""

SYMBOL = re.compile(r"[\u2190-\u2bff\U0001f000-\U0001f3fa\U0001f400-\U0001faff]")
IDEOGRAPH = re.compile(r"[\u3400-\u9fff]")

LAST_SPACE = re.compile(r"(?s).*\s")
OVERLAP = 2 * LONGEST_WORD

FIRST_PERSON = frozenset({"i", "i'd", "i'll", "i'm", "i've", "im", "me", "my", "our", "we", "we're", "we've"})

_DAYS = "monday tuesday wednesday thursday friday saturday sunday yesterday today tonight tomorrow"
_SPANS = "morning night days week weeks weekend month months year years ago last next recently since"
TIME_WORDS = frozenset(f"{_DAYS} {_SPANS}".split())

REFERS_BACK = frozenset(
    {"he", "her", "him", "his", "it", "it's", "its", "she", "that", "their", "them", "there", "they", "those"}
)

ASKS_WHEN = re.compile(r"^\W*when\b|\bhow long\b|\b(?:what|which) (?:year|month|week|day|date|time)\b", re.I)


def words_to_file(text: str, first: list[str] | None = None) -> list[str]:
    """All that a text of any length is found by. `first` is `split_words(text)`, if that is at hand."""
    if first is not None and len(text) <= READ_CHARACTERS:
        return first + literals_of(text) + ideographs_of(text)
    return [word for part in _parts(text) for word in words_to_file(part, split_words(part))]


def _parts(text: str) -> Iterator[str]:
    """Each short enough to be read whole. They are cut at a space, or else overlap by more than a word."""
    start = 0
    while (end := start + READ_CHARACTERS) < len(text):
        space = LAST_SPACE.match(text, start + READ_CHARACTERS // 2, end)
        yield text[start : space.end() if space else end]
        start = space.end() if space else end - OVERLAP
    yield text[start:]


def literals_of(text: str) -> list[str]:
    """What `split_words` leaves out but people look for: parts of links, long codes and emoji."""
    text = text[:READ_CHARACTERS]
    has_code = LONG_RUN in text.encode("ascii", "replace").translate(AS_RUNS)
    found = [code.lower() for code in LONG_CODE.findall(text)] if has_code else []
    if "://" in text:
        found += split_words(
            " ".join(link.split("://", 1)[1] for link in LINK.findall(text)).replace(":", " ")
        )
    return found if text.isascii() else found + SYMBOL.findall(text)


def ideographs_of(text: str) -> list[str]:
    """One of these can be a whole word, which the pairs from `split_words` would never match."""
    return [] if text.isascii() else IDEOGRAPH.findall(text[:READ_CHARACTERS])


def digest_of(text: str) -> int:
    """The same for texts that differ only in case and spacing."""
    plain = " ".join(unicodedata.normalize("NFC", text[:READ_CHARACTERS]).casefold().split())
    return int.from_bytes(blake2b(plain.encode(errors="surrogatepass"), digest_size=8).digest())
