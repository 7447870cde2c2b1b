"""Match the shapes against tokens, all at once, by walking one tree of their steps."""

import re
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from nucleate.language.times.doubts import Doubt
from nucleate.language.times.lengths import LENGTH_FILLERS, read_length
from nucleate.language.times.meaning import Slots
from nucleate.language.times.shapes import SHAPES, Shape
from nucleate.language.times.tokens import Tokens

_GROUP = re.compile(r"\[([^]]+)]|(\S+)")
_TAG_FOR_SLOT = {
    "sign": "SIGN",
    "one": "UNIT",
    "which": "WHICH",
    "nth": "NTH",
    "interval": "NTH",
    "minutes_to": "MINUTES",
}
"""A step that names its words outright still keeps their value, under this tag, for these slots."""


class Piece(NamedTuple):
    first: int
    stop: int
    slots: Slots
    doubt: Doubt


class _Node:
    __slots__ = ("by_step", "by_symbol", "ends", "slot")

    def __init__(self, slot: str = "") -> None:
        self.slot = slot
        self.by_step: dict[str, _Node] = {}
        self.by_symbol: dict[str, list[_Node]] = {}
        self.ends: list[tuple[int, Shape]] = []

    def child(self, step: str) -> "_Node":
        if step not in self.by_step:
            symbols, _, slot = step.partition(">")
            self.by_step[step] = node = _Node(slot)
            for symbol in symbols.split("|"):
                self.by_symbol.setdefault(symbol, []).append(node)
        return self.by_step[step]


@cache
def _tree() -> _Node:
    root = _Node()
    for rank, shape in enumerate(SHAPES):
        groups = _GROUP.findall(shape.steps)
        for row in product(*((optional, "") if optional else (step,) for optional, step in groups)):
            node = root
            for step in " ".join(row).split():
                node = node.child(step)
            node.ends.append((rank, shape))
    return root


_Kept = tuple[tuple[str, Any], ...]
_ANYTHING = "*"


@cache
def _followers() -> dict[str, set[str]]:
    found = {}
    for symbol, nodes in _tree().by_symbol.items():
        found[symbol] = {second for node in nodes for second in node.by_symbol}
        if "LENGTH" in found[symbol]:
            found[symbol].add("AMOUNT")
        if any(node.ends for node in nodes):
            found[symbol].add(_ANYTHING)
    return found


def may_open(tokens: Tokens, at: int) -> bool:
    """A look at two tokens, which spares most of "the", "in" and "a" the walk."""
    word, tags = tokens.words[at], tokens.tags[at]
    if tags and word != "a":
        return True
    followers = _followers().get(word)
    if followers is None:
        return False
    second = tokens.tags[at + 1]
    if _ANYTHING in followers or tokens.words[at + 1] in followers or not followers.isdisjoint(second):
        return True
    return bool(tags) and (bool(second) or tokens.words[at + 1] in LENGTH_FILLERS)


def match_pieces(tokens: Tokens, first: int) -> list[Piece]:
    """Every piece that starts at a token, in the order in which to try them."""
    found: list[tuple[int, int, int, _Kept, Shape]] = []
    pending: list[tuple[_Node, int, _Kept]] = [(_tree(), first, ())]
    while pending:
        node, at, kept = pending.pop()
        for rank, shape in node.ends:
            found.append((-at, rank, len(found), kept, shape))
        if edges := node.by_symbol:
            word, tags = tokens.words[at], tokens.tags[at]
            for child in edges.get(word, ()):
                value = tags.get(_TAG_FOR_SLOT.get(child.slot, ""), word)
                pending.append((child, at + 1, (*kept, (child.slot, value)) if child.slot else kept))
            for tag in tags:
                for child in edges.get(tag, ()):
                    pending.append((child, at + 1, (*kept, (child.slot, tags[tag])) if child.slot else kept))
            if "AMOUNT" in tags and "LENGTH" in edges and (length := read_length(tokens, at)):
                pending.extend((c, length[1], (*kept, (c.slot, length[0]))) for c in edges["LENGTH"])
    found.sort()
    return [Piece(first, -stop, shape.slots | dict(kept), shape.doubt) for stop, _, _, kept, shape in found]
