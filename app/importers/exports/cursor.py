"""Walk through JSON of any size, holding one value at a time."""

import json
import re
from collections.abc import Iterator

from nucleate.importers.source import RECORD_CHARACTERS

GAP = re.compile(r"[\s,\ufeff]*+")
COLON = re.compile(r"[\s:]*+")
REST_OF_LINE = re.compile(r"[^\n]*+")
UNFINISHED = re.compile(r'[^\s"{}\[\],:]{0,12}\Z')
"""The beginning of a number, a keyword or an escape."""

PATIENT_CHARACTERS = 256 * 1024
"""A shorter value is tried again after every read, so that a pipe is not kept waiting."""

_decode = json.JSONDecoder().raw_decode


class BrokenJsonError(Exception):
    """The rest of the text cannot be read."""


class CutOffError(BrokenJsonError):
    def __init__(self, line: int) -> None:
        super().__init__(f"the JSON is cut off on line {line}, so the file is truncated; export it again")


class JsonCursor:
    def __init__(self, chunks: Iterator[str], line: int = 1) -> None:
        self._chunks = chunks
        self._text, self._position = "", 0
        self._line, self._counted = line, 0

    @property
    def line(self) -> int:
        self._line += self._text.count("\n", self._counted, self._position)
        self._counted = self._position
        return self._line

    def peek(self) -> str:
        """The first character of what comes next, or nothing at the end."""
        return self._skip(GAP)

    def skip_line(self) -> None:
        self._skip(REST_OF_LINE)

    def elements(self) -> Iterator[str]:
        """Enter a list, and give each element's first character. The caller then reads the element."""
        return self._inside("]")

    def members(self) -> Iterator[str]:
        """Enter an object, and give each member's name. The caller then reads its value."""
        for first in self._inside("}"):
            if first != '"':
                raise self._broken("expected a name in double quotes", self.line)
            name = str(self.value())
            self._skip(COLON)
            yield name

    def value(self) -> object:
        while True:
            try:
                value, end = _decode(self._text, self._position)
            except json.JSONDecodeError as error:
                line = self.line + self._text.count("\n", self._position, error.pos)
                if not (error.msg.startswith("Unterminated") or UNFINISHED.match(self._text, error.pos)):
                    raise self._broken(error.msg.removesuffix(" at").lower(), line) from None
                if not self._read_more():
                    raise CutOffError(line) from None
            except (RecursionError, ValueError):
                raise self._broken(
                    "a value is nested too deeply, or a number is too long", self.line
                ) from None
            else:
                is_open = isinstance(value, int | float) and UNFINISHED.match(self._text, end)
                if not (is_open and self._read_more()):
                    self._position = end
                    return value

    def _inside(self, closer: str) -> Iterator[str]:
        self._position += 1
        while (first := self.peek()) != closer:
            if not first:
                raise CutOffError(self.line)
            yield first
        self._position += 1

    def _skip(self, pattern: re.Pattern[str]) -> str:
        while True:
            if match := pattern.match(self._text, self._position):
                self._position = match.end()
            if self._position < len(self._text):
                return self._text[self._position]
            if not self._read_more():
                return ""

    def _read_more(self) -> bool:
        """A long value doubles with each try, which keeps the whole linear."""
        line, held = self.line, len(self._text) - self._position
        if held > RECORD_CHARACTERS:
            raise BrokenJsonError(
                f"a value on line {line} has over {RECORD_CHARACTERS:,} characters; remove it"
            )
        added, size = [], 0
        for chunk in self._chunks:
            added.append(chunk)
            size += len(chunk)
            if held < PATIENT_CHARACTERS or size >= held or held + size > RECORD_CHARACTERS:
                break
        if size:
            self._text, self._position, self._counted = "".join([self._text[self._position :], *added]), 0, 0
        return size > 0

    @staticmethod
    def _broken(problem: str, line: int) -> BrokenJsonError:
        return BrokenJsonError(f"not JSON on line {line}: {problem}; mend it or export the file again")
