"""A file that people wrote, as text."""

import codecs
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain

from nucleate.importers.lines import plain_text
from nucleate.importers.source import RECORD_CHARACTERS, Source

AS_WINDOWS = "nucleate-as-windows-1252"
SURROGATE = re.compile("[\ud800-\udfff]")


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(AS_WINDOWS, _as_windows)


def decoded(chunks: Iterable[bytes]) -> Iterator[str]:
    """Bytes that are not UTF-8 are taken for Windows-1252, which is what Notepad's "ANSI" mostly is."""
    return codecs.iterdecode(plain_text(chunks), "utf-8", AS_WINDOWS)


def text_lines(source: Source) -> Iterator[str]:
    """Every line, whole and with its newline if it has one."""
    pending: list[str] = []
    size = 0
    for chunk in decoded(source.chunks()):
        *ended, rest = chunk.replace("\ufeff", "").split("\n")
        for line in ended:
            yield "".join(chain(pending, (line, "\n"))) if pending else line + "\n"
            pending, size = [], 0
        pending.append(rest)
        if (size := size + len(rest)) > RECORD_CHARACTERS:
            raise source.error(f"a line has over {RECORD_CHARACTERS:,} characters; break it up or remove it")
    if size:
        yield "".join(pending)


def normalized(text: str) -> str:
    """Compose accents, which macOS stores apart, and replace the halves of emoji that apps leave."""
    return text if text.isascii() else unicodedata.normalize("NFC", SURROGATE.sub("\ufffd", text))
