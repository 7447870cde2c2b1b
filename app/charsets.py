"""Convert a file's bytes, in whichever encoding they were saved, to UTF-8 with LF line ends."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain

CHUNK_BYTES = 64 * 1024
SAMPLE_BYTES = 2 * CHUNK_BYTES
ASCII = bytes(range(128))
LONE_ZERO = re.compile(rb"(?<!\0)\0(?!\0)")
WORDS = {
    "cp1251": re.compile(rb"[\xa8\xb2\xb3\xb8\xba\xbf-\xff]{3,}+"),
    "cp932": re.compile(
        rb"(?:[\x91-\x97][\x40-\xfc])?[\x81-\x83\x88-\x90\x98][\x40-\xfc](?>(?:[\x81-\x9f].)*)"
    ),
}
"""The bytes of a word in Windows-1251 and in Shift-JIS. Western accents and quotes do not form them."""

FOLD = re.compile(rb"\r?\n[ \t]")
"""A calendar may continue a long line on the next one in the middle of a character."""


def to_utf8(content: bytes) -> bytes:
    """Convert a whole file, and drop its byte order mark."""
    chunks = (content[start : start + CHUNK_BYTES] for start in range(0, len(content), CHUNK_BYTES))
    return b"".join(stream_as_utf8(chunks)).removeprefix(codecs.BOM_UTF8)


def stream_as_utf8(chunks: Iterable[bytes], *, unicode_only: bool = False) -> Iterator[bytes]:
    """UTF-8 passes unchanged, with any damage. With `unicode_only`, so does text in a Windows code page."""
    after_return = False
    for chunk in filter(None, _transcode(iter(chunks), unicode_only)):
        text = chunk.removeprefix(b"\n") if after_return else chunk
        after_return = chunk.endswith(b"\r")
        yield text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _transcode(chunks: Iterator[bytes], unicode_only: bool) -> Iterator[bytes]:
    """ASCII tells nothing about the encoding, so the sample starts at the first chunk that is not ASCII."""
    for chunk in chunks:
        if chunk.isascii() and b"\0" not in chunk:
            yield chunk
            continue
        sample = bytearray(chunk)
        # Stop at the end of a line, so that a slow pipe need not supply a full sample.
        while len(sample) < SAMPLE_BYTES and (not sample.endswith(b"\n") or b"\0" in sample):
            if not (more := next(chunks, b"")):
                break
            sample += more
        encoding = _detect_encoding(_whole_characters(bytes(sample)))
        rest = chain([bytes(sample)], chunks)
        if encoding == "utf_8" or (unicode_only and not encoding.startswith("utf")):
            yield from rest
        else:
            yield from map(str.encode, codecs.iterdecode(rest, encoding, "replace"))


def _whole_characters(sample: bytes) -> bytes:
    """Shorten a full sample until it ends between two characters in every encoding."""
    ends = range(SAMPLE_BYTES, 0, -4) if len(sample) >= SAMPLE_BYTES else ()
    return sample[: next((end for end in ends if sample[end - 2 : end].isascii()), None)]


def _detect_encoding(sample: bytes) -> str:
    # Every command reads the settings file, which is nearly always ASCII, so the import waits until here.
    from charset_normalizer import from_bytes

    sample = FOLD.sub(b"", sample)
    candidates = _candidates(sample)
    match = from_bytes(
        sample,
        cp_isolation=candidates,
        steps=1,
        chunk_size=len(sample),  # spot checks miss the few words of a calendar that are not ASCII
        threshold=100,  # take the best candidate, however odd the text looks
        language_threshold=1.1,  # off: the keywords of a format pass for English
        preemptive_behaviour=False,  # a chat about "charset=koi8-r" declares nothing
    ).best()
    return match.encoding if match else candidates[0]


def _candidates(sample: bytes) -> list[str]:
    """The encodings that the library chooses from. The first is used if the sample is damaged in all.

    Given all of them at once, it takes "20°C" in UTF-8 for Japanese, and "café" in Windows-1252 for Russian.
    """
    if sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)):
        return ["utf_16", "utf_32"]
    if LONE_ZERO.search(sample):
        return ["utf_8", "utf_16_le", "utf_16_be"]
    non_ascii = len(sample.translate(None, ASCII))
    not_utf8 = len(sample) - len(sample.decode(errors="ignore").encode())
    if not_utf8 <= non_ascii / 3:
        return ["utf_8"]
    in_words = {name: b"".join(word.findall(sample)).translate(None, ASCII) for name, word in WORDS.items()}
    return [name for name, found in in_words.items() if len(found) > non_ascii / 2] or ["cp1252"]
