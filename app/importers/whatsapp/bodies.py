"""Tell what a person wrote from what WhatsApp put there."""

import re

from nucleate.importers.whatsapp.phrases import ATTACHED, EDITED, NOTICE, PLACEHOLDER
from nucleate.importers.whatsapp.stamps import MARKS, UNMARKED

OWN_MARKS = ("\u200e", "\u200f")
"""An iPhone puts one before each text of its own."""

NAME_CHARACTERS = 100
PHRASE_CHARACTERS = 300
SPEAKER = re.compile(rf"([^\n]{{1,{NAME_CHARACTERS}}}?)(?:: |:$|\uff1a)", re.MULTILINE)
TIGHT_SPEAKER = re.compile(rf"([^:\n]{{1,{NAME_CHARACTERS}}}):(?![\d/])")
QUOTES = re.compile('["\u201c\u201d\u201e\u00ab\u00bb]')
LAST_TAG = re.compile(r"<([^<>\n]{3,60})>\Z")
MEDIA_TAG = re.compile(r"<(?:[^\W\d]+(?: [^\W\d]+){1,4}|[^\x00-\x7f]+)>")
FILE_TAG = re.compile(r"< ?[^\W\d][^<>:\n]{1,30}: ?[^<>\n]{1,200}\.\w{2,5} ?>")
MEDIA_FILE = re.compile(r"[A-Z]{3}-\d{8}-WA\d+\.\w+ \(.+\)")
DOCUMENT = re.compile(r".+\.\w{2,5}(?: \u2022 \d+ \S+)?")


def split_speaker(entry: str) -> tuple[str, str] | None:
    """The speaker and the body. Android's notices have no speaker, but may quote a colon."""
    if not (match := SPEAKER.match(entry) or TIGHT_SPEAKER.match(entry)):
        return None
    speaker = " ".join(match[1].translate(UNMARKED).lstrip("~").split())
    if not speaker or len(QUOTES.findall(speaker)) % 2 or (speaker.count(" ") > 1 and NOTICE.search(speaker)):
        return None
    return speaker, entry[match.end() :].strip()


def is_marked(body: str) -> bool:
    return body.startswith(OWN_MARKS)


def words_of(body: str, *, marks_own: bool) -> str:
    """What is left of a body without notices and stand-ins. A picture's caption stays."""
    body = _unedited(body.rstrip(MARKS + " \n"))
    if is_marked(body) and _is_notice(body, marks_own):
        return ""
    first, *others = map(str.rstrip, body.split("\n"))
    lines = [_caption(first), *others[:-1], *map(_before_attachment, others[-1:])]
    if others and ATTACHED.fullmatch(named := first[:PHRASE_CHARACTERS].translate(UNMARKED)):
        lines = [line for line in lines if not named.startswith(f"{line} (")]
    return "\n".join(lines).translate(UNMARKED).strip()


def _unedited(body: str) -> str:
    tag = LAST_TAG.search(body[-PHRASE_CHARACTERS:])
    return body[: -len(tag[0])].rstrip(MARKS + " ") if tag and EDITED.search(tag[1]) else body


def _is_notice(body: str, marks_own: bool) -> bool:
    """A poll and a location are marked too, but say something."""
    if "\n" in body or "://" in body:
        return False
    return marks_own or NOTICE.search(body[:PHRASE_CHARACTERS].translate(UNMARKED)) is not None


def _caption(line: str) -> str:
    if len(line) <= PHRASE_CHARACTERS:
        plain = line.translate(UNMARKED).strip()
        if _is_stand_in(plain) or (plain.endswith(")") and _is_file(plain)):
            return ""
    return _before_attachment(line)


def _before_attachment(line: str) -> str:
    """An iPhone writes the caption, or a document's name, and then a mark and the stand-in."""
    caption, mark, tail = line.rpartition(OWN_MARKS[0])
    if not mark or len(tail) > PHRASE_CHARACTERS or not _is_stand_in(tail):
        return line
    plain = caption.translate(UNMARKED).strip()
    is_document = len(plain) <= PHRASE_CHARACTERS and "://" not in plain and DOCUMENT.fullmatch(plain)
    return "" if is_document and (" " not in plain or "\u2022" in plain) else plain


def _is_stand_in(text: str) -> bool:
    return any(pattern.fullmatch(text) for pattern in (PLACEHOLDER, MEDIA_TAG, FILE_TAG))


def _is_file(text: str) -> bool:
    return any(pattern.fullmatch(text) for pattern in (MEDIA_FILE, ATTACHED))
