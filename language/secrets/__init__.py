"""Finding passwords, keys, tokens and card numbers in a text, and masking them.

`shapes` finds secrets by their own form, and `named` by the words around them.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import pairwise

from nucleate.language.secrets.named import named_secrets
from nucleate.language.secrets.patterns import MASK, Secret
from nucleate.language.secrets.shapes import shaped_secrets

__all__ = ["MASK", "Secret", "find_secrets", "mask", "mask_json", "offsets_after_masking"]

JSON_ESCAPE = re.compile(r'\\[nrt"\\]')
UNESCAPED = {r"\n": " \n", r"\r": "  ", r"\t": "  ", r"\"": ' "', "\\\\": "\\\\"}
"""Each replacement is as long as its escape, so that offsets stay the same."""


def find_secrets(text: str) -> list[Secret]:
    """In no fixed order. They may overlap."""
    return [*shaped_secrets(text), *named_secrets(text)]


def mask(text: str, also: Iterable[Secret] = ()) -> str:
    """The text with `MASK` in place of each secret."""
    return _masked(text, [*find_secrets(text), *also])


def mask_json(record: str) -> str:
    """Mask JSON that may be malformed, in which escapes stand for line breaks and quotes."""
    return _masked(record, find_secrets(JSON_ESCAPE.sub(lambda escape: UNESCAPED[escape[0]], record)))


def offsets_after_masking(text: str, masked: str) -> Callable[[int], int]:
    """A function from an offset in a text to the one in its masked form. No offset falls inside a mask."""
    pieces = masked.split(MASK)
    before, after = [0], [0]
    for previous, piece in pairwise(pieces[:-1]):
        before.append(text.find(piece, before[-1] + len(previous) + 1))
        after.append(after[-1] + len(previous) + len(MASK))
    if len(pieces) > 1:
        before.append(len(text) - len(pieces[-1]))
        after.append(len(masked) - len(pieces[-1]))

    def moved(offset: int) -> int:
        at = bisect_right(before, offset) - 1
        into = offset - before[at]
        return after[at] + (into if into <= len(pieces[at]) else len(pieces[at]) + len(MASK))

    return moved


def _masked(text: str, secrets: list[Secret]) -> str:
    if not secrets:
        return text
    parts: list[str] = []
    done = 0
    for start, end, _ in sorted(secrets):
        if start > done or not parts:
            parts += text[done:start], MASK
        done = max(done, end)
    return "".join([*parts, text[done:]])
