"""Content lines: `NAME;PARAMETER=...:value`, folded over several lines of the file."""

import codecs
import quopri
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from icalendar.parser import Contentline

from nucleate.importers.lines import LINE_BYTES, Line
from nucleate.schemas import InvalidEventError

PARTS = re.compile(r'\s*+([\w-]++)\s*+((?:;(?>(?:[^":]++|"[^"]*+")*))?):(.*)', re.DOTALL | re.ASCII)
# Outlook writes TZID=(UTC+01:00) Amsterdam without quotes, so the first colon is not the value's.
UNQUOTED_ZONE = re.compile(r'(.*;TZID=)([^";]*:[^";]*):(\d{8}[\dTZ,/]*\s*)', re.IGNORECASE)
LONGEST_ZONED_LINE = 2048
ESCAPE = re.compile(r"\\([\\;,:nN\"])")
LIST_ITEM = re.compile(r"(?>(?:[^,\\]++|\\.?)+)")
SHOWN_CHARACTERS = 60

_content_line: Callable[[str], Contentline] = Contentline


@dataclass(slots=True)
class Property:
    name: str
    raw_parameters: str
    value: str

    def parameter(self, name: str) -> str:
        if name not in self.raw_parameters.upper():
            return ""
        try:
            parameters = _content_line(f"{self.name}{self.raw_parameters.rstrip('; ')}:").parts()[1]
        except ValueError:
            # The library refuses a whole line for one stray quote or semicolon in any parameter.
            match = re.search(rf';\s*{name}\s*=\s*"?([^";]*)', self.raw_parameters, re.IGNORECASE)
            return match[1].strip() if match else ""
        value = parameters.get(name, "")
        return (value if isinstance(value, str) else ",".join(value)).strip()

    @property
    def text(self) -> str:
        if self.parameter("ENCODING").upper() == "QUOTED-PRINTABLE":
            return _unescaped(decoded(quopri.decodestring(self.value.encode())).replace("\r\n", "\n"))
        return _unescaped(self.value)

    @property
    def texts(self) -> list[str]:
        return [text for item in LIST_ITEM.findall(self.value) if (text := _unescaped(item))]

    def error(self, problem: str) -> InvalidEventError:
        return InvalidEventError("invalid", f"{self.name} {self.value[:SHOWN_CHARACTERS]!r} {problem}")


def _unescaped(value: str) -> str:
    return ESCAPE.sub(lambda escape: "\n" if escape[1] in "nN" else escape[1], value).strip()


def read_property(text: str) -> Property | None:
    if len(text) <= LONGEST_ZONED_LINE and (zoned := UNQUOTED_ZONE.fullmatch(text)):
        text = f'{zoned[1]}"{zoned[2]}":{zoned[3]}'
    parts = PARTS.match(text)
    return Property(parts[1].upper(), parts[2], parts[3].strip()) if parts else None


def unfold(lines: Iterable[Line]) -> Iterator[Line]:
    """Join folded lines as bytes, because a fold may fall inside a character."""
    number, text = 0, bytearray()
    for line in lines:
        if not text or not line.text.startswith((b" ", b"\t")):
            if text:
                yield Line(number, bytes(text))
            number, text = line.number, bytearray(line.text)
        elif len(text) <= LINE_BYTES:
            text += line.text[1:]
    if text:
        yield Line(number, bytes(text))


def decoded(text: bytes) -> str:
    """Read UTF-8, or else the encoding that older Western programs write."""
    with suppress(UnicodeDecodeError):
        # An overlong line was cut, perhaps inside a character.
        return codecs.getincrementaldecoder("utf-8")().decode(text, final=len(text) <= LINE_BYTES)
    with suppress(UnicodeDecodeError):
        return text.decode("cp1252")
    return text.decode("latin-1")
