"""The words that tell a search what kind of text or question it has, and the digest of a text."""

import re
import unicodedata
from hashlib import blake2b

from nucleate.language.text import READ_CHARACTERS

FIRST_PERSON = frozenset({"i", "i'd", "i'll", "i'm", "i've", "im", "me", "my", "our", "we", "we're", "we've"})

_DAYS = "monday tuesday wednesday thursday friday saturday sunday yesterday today tonight tomorrow"
_SPANS = "morning night days week weeks weekend month months year years ago last next recently since"
TIME_WORDS = frozenset(f"{_DAYS} {_SPANS}".split())

REFERS_BACK = frozenset(
    {"he", "her", "him", "his", "it", "it's", "its", "she", "that", "their", "them", "there", "they", "those"}
)

ASKS_WHEN = re.compile(r"^\W*when\b|\bhow long\b|\b(?:what|which) (?:year|month|week|day|date|time)\b", re.I)


def digest_of(text: str) -> int:
    """The same for texts that differ only in case and spacing."""
    plain = " ".join(unicodedata.normalize("NFC", text[:READ_CHARACTERS]).casefold().split())
    return int.from_bytes(blake2b(plain.encode(errors="surrogatepass"), digest_size=8).digest())
