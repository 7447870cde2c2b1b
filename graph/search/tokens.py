"""What a text is matched by. Only its first `READ_CHARACTERS` are read."""

import re
import unicodedata
from hashlib import blake2b

from nucleate.language.words import LINK, LONGEST_WORD, READ_CHARACTERS, split_words

LONG_CODE = re.compile(rf"\b[0-9A-Za-z]{{{LONGEST_WORD + 1},}}")
AS_RUNS = re.sub(rb"[0-9A-Za-z]", b"0", bytes(range(256)))
LONG_RUN = b"0" * (LONGEST_WORD + 1)
"""With these two, a text without a long code is passed over many times faster than by the pattern."""

SYMBOL = re.compile(r"[\u2190-\u2bff\U0001f000-\U0001f3fa\U0001f400-\U0001faff]")
IDEOGRAPH = re.compile(r"[\u3400-\u9fff]")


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
