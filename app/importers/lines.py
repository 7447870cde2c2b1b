"""Bytes in any Unicode encoding, with any line ending, as numbered lines."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from nucleate.schemas import limits

LINE_BYTES = limits.EVENT_BYTES
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
MARK_BYTES = 4
UNMARKED = {(False, True, False, True): "utf-16-le", (True, False, True, False): "utf-16-be"}
"""Encodings by which of the first bytes are zero, for a file that begins with ASCII."""

# Damage in a UTF-16 file becomes a byte that is not UTF-8, and so spoils only its own line.
KEEP_DAMAGE = "nucleate-keep-damage"
codecs.register_error(KEEP_DAMAGE, lambda error: ("\udcff", getattr(error, "end", 0)))


class Line(NamedTuple):
    """A line that is not empty. Of an overlong one, `text` is only the beginning."""

    number: int
    text: bytes

    @property
    def overlong(self) -> bool:
        return len(self.text) > LINE_BYTES


def split_lines(chunks: Iterable[bytes]) -> Iterator[Line]:
    """Yield each line once it has ended, or once it is known to be overlong."""
    number, pending, skipping = 1, b"", False
    for chunk in chain(plain_text(chunks), [b"\n"]):
        *ended, rest = (pending + chunk).split(b"\n")
        for text in ended:
            if not skipping and (text := text.removeprefix(codecs.BOM_UTF8)):
                yield Line(number, text[: LINE_BYTES + 1])
            number, skipping = number + 1, False
        if not skipping and len(rest) > LINE_BYTES + MARK_BYTES:
            yield Line(number, rest.removeprefix(codecs.BOM_UTF8)[: LINE_BYTES + 1])
            skipping = True
        pending = b"" if skipping else rest


def plain_text(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Turn UTF-16 and UTF-32 into UTF-8, and CRLF and CR into LF. Other bytes pass unchanged."""
    after_return = False
    for chunk in filter(None, _as_utf8(iter(chunks))):
        text = chunk.removeprefix(b"\n") if after_return else chunk
        after_return = chunk.endswith(b"\r")
        yield text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _as_utf8(chunks: Iterator[bytes]) -> Iterator[bytes]:
    head = b""
    while len(head) < MARK_BYTES and (chunk := next(chunks, b"")):
        head += chunk
    if (encoding := _wide_encoding(head)) is None:
        yield from chain([head], chunks)
        return
    for text in codecs.iterdecode(chain([head], chunks), encoding, KEEP_DAMAGE):
        yield text.encode(errors="surrogateescape")


def _wide_encoding(head: bytes) -> str | None:
    for mark, encoding in MARKS.items():
        if head.startswith(mark):
            return encoding
    zeros = [byte == 0 for byte in head[:MARK_BYTES]]
    return next((encoding for pattern, encoding in UNMARKED.items() if list(pattern) == zeros), None)
