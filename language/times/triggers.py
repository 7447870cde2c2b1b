"""Tell, in a few microseconds, that a text cannot hold a time."""

import re
import string

from nucleate.language.times.shapes import SHAPES, Shape
from nucleate.language.times.words import LEXICON, SPELLINGS, words

_EVERYDAY = words("the a an of in on at to as so this right good one next last first am after and")
_OPTIONAL = re.compile(r"\[[^]]+]")
_ONE = re.compile(rb"(?:at|by|until|till|before|after|past|to|half) one\b")
_FOLD = bytes(
    ord(char.lower()) if char in string.ascii_letters else ord("0") if char in string.digits else ord(" ")
    for char in map(chr, range(256))
)


def _words_by_tag() -> dict[str, set[str]]:
    found: dict[str, set[str]] = {"LENGTH": set()}
    for word, tags in LEXICON.items():
        for tag in tags:
            found.setdefault(tag, set()).add(word)
    return found | {"LENGTH": found["UNIT"]}


def _rarest_step(shape: Shape, by_tag: dict[str, set[str]]) -> set[str]:
    steps = [step.partition(">")[0].split("|") for step in _OPTIONAL.sub("", shape.steps).split()]
    choices = [set().union(*(by_tag.get(s, ()) if s.isupper() else [s] for s in step)) for step in steps]
    return min(choices, key=lambda choice: (bool(choice), len(choice & _EVERYDAY)))


def _triggers() -> frozenset[bytes]:
    by_tag = _words_by_tag()
    # A piece that only leans on another is found through that one's words.
    standing = [s for s in SHAPES if s.slots or ">" in s.steps]
    standing = [s for s in standing if s.doubt.leads or not (s.doubt.after or s.doubt.before)]
    found = set().union(*(_rarest_step(shape, by_tag) for shape in standing))
    found |= {spelling for spelling, word in SPELLINGS.items() if word in found}
    return frozenset(word.encode() for word in (found | {"clock", "pm"}) - {"one", "d", "w", "h"})


_TRIGGERS = _triggers()


def may_hold_time(text: str) -> bool:
    folded = text.encode("ascii", "replace").translate(_FOLD)
    if b"0" in folded or not _TRIGGERS.isdisjoint(folded.split()):
        return True
    return b" one" in folded and _ONE.search(folded) is not None
