"""Finding passwords, keys, tokens and card numbers in a text, and masking them.

`shapes` finds secrets by their own form, and `named` by the words around them.
"""

import re
from collections.abc import Iterable

from nucleate.language.secrets.named import named_secrets
from nucleate.language.secrets.patterns import MASK, Secret
from nucleate.language.secrets.shapes import shaped_secrets

__all__ = ["MASK", "Secret", "find_secrets", "mask", "mask_json"]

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
