"""Find where the grammar's patterns match, with a trie of their steps and a prefilter of their words."""

import re
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from nucleate.language.text import SentenceEnd, ascii_words, sentence_spans
from nucleate.language.times.grammar import PATTERNS, TimePattern
from nucleate.language.times.guards import TimeGuard
from nucleate.language.times.model import Slots
from nucleate.language.times.tokens import LENGTH_FILLERS, TaggedTokens, read_length
from nucleate.language.times.words import LEXICON, LISTS, SPELLINGS

_GROUP = re.compile(r"\[([^]]+)]|(\S+)")
_TAG_FOR_SLOT = {
    "sign": "SIGN",
    "one": "UNIT",
    "which": "WHICH",
    "nth": "NTH",
    "interval": "NTH",
    "minutes_to": "MINUTES",
}
"""For these slots, a step that lists its words captures the value that the word has under this tag."""


_Captures = tuple[tuple[str, Any], ...]
_ANYTHING = "*"

_OPTIONAL = re.compile(r"\[[^]]+]")
_LETTERS = re.compile(r"[a-z]+")
_COMMONEST = LISTS["commonest"]
_COMMON = _COMMONEST | LISTS["common"]
_DIGIT_OR_AT = re.compile(r"[0-9@]")
_Words = frozenset[str]


class PatternMatch(NamedTuple):
    first: int
    stop: int
    slots: Slots
    guard: TimeGuard


class _TrieNode:
    __slots__ = ("by_step", "by_symbol", "ends", "slot")

    def __init__(self, slot: str = "") -> None:
        self.slot = slot
        self.by_step: dict[str, _TrieNode] = {}
        self.by_symbol: dict[str, list[_TrieNode]] = {}
        self.ends: list[tuple[int, TimePattern]] = []

    def child(self, step: str) -> "_TrieNode":
        if step not in self.by_step:
            symbols, _, slot = step.partition(">")
            self.by_step[step] = node = _TrieNode(slot)
            for symbol in symbols.split("|"):
                self.by_symbol.setdefault(symbol, []).append(node)
        return self.by_step[step]


def likely_sentences(text: str) -> list[tuple[int, int]]:
    """The spans of the sentences that may hold a time. Most texts are ruled out in microseconds."""
    if not _may_hold_time(text):
        return []
    spans = sentence_spans(text, SentenceEnd.NOT_IN_A_DATE)
    return [
        (start, stop)
        for start, stop in spans
        if stop - start == len(text) or _may_hold_time(text[start:stop])
    ]


def _may_hold_time(text: str) -> bool:
    if _DIGIT_OR_AT.search(text):
        return True
    companions, words = _triggers(), ascii_words(text)
    triggers = companions.keys() & words
    return bool(triggers) and any(not companions[trigger].isdisjoint(words) for trigger in triggers)


def may_start(tokens: TaggedTokens, at: int) -> bool:
    """Whether a pattern can start here. Looking at two tokens spares most of "the", "in" and "a" the trie."""
    word, tags = tokens.words[at], tokens.tags[at]
    if tags and word != "a":
        return True
    followers = _second_symbols().get(word)
    if followers is None:
        return False
    second = tokens.tags[at + 1]
    if _ANYTHING in followers or tokens.words[at + 1] in followers or not followers.isdisjoint(second):
        return True
    return bool(tags) and (bool(second) or tokens.words[at + 1] in LENGTH_FILLERS)


def match_patterns(tokens: TaggedTokens, first: int) -> list[PatternMatch]:
    """Every match that starts at a token, in the order in which to try them."""
    found: list[tuple[int, int, int, _Captures, TimePattern]] = []
    pending: list[tuple[_TrieNode, int, _Captures]] = [(_trie(), first, ())]
    while pending:
        node, at, captures = pending.pop()
        for rank, pattern in node.ends:
            found.append((-at, rank, len(found), captures, pattern))
        if edges := node.by_symbol:
            word, tags = tokens.words[at], tokens.tags[at]
            for child in edges.get(word, ()):
                value = tags.get(_TAG_FOR_SLOT.get(child.slot, ""), word)
                pending.append((child, at + 1, (*captures, (child.slot, value)) if child.slot else captures))
            for tag in tags:
                for child in edges.get(tag, ()):
                    pending.append(
                        (child, at + 1, (*captures, (child.slot, tags[tag])) if child.slot else captures)
                    )
            if "AMOUNT" in tags and "LENGTH" in edges and (length := read_length(tokens, at)):
                pending.extend((c, length[1], (*captures, (c.slot, length[0]))) for c in edges["LENGTH"])
    found.sort()
    return [
        PatternMatch(first, -stop, pattern.slots | dict(captures), pattern.guard)
        for stop, _, _, captures, pattern in found
    ]


@cache
def _trie() -> _TrieNode:
    root = _TrieNode()
    for rank, pattern in enumerate(PATTERNS):
        groups = _GROUP.findall(pattern.steps)
        for row in product(*((optional, "") if optional else (step,) for optional, step in groups)):
            node = root
            for step in " ".join(row).split():
                node = node.child(step)
            node.ends.append((rank, pattern))
    return root


@cache
def _second_symbols() -> dict[str, set[str]]:
    """For each word or tag that starts a pattern, those that can follow it."""
    found = {}
    for symbol, nodes in _trie().by_symbol.items():
        found[symbol] = {second for node in nodes for second in node.by_symbol}
        if "LENGTH" in found[symbol]:
            found[symbol].add("AMOUNT")
        if any(node.ends for node in nodes):
            found[symbol].add(_ANYTHING)
    return found


@cache
def _triggers() -> dict[bytes, frozenset[bytes]]:
    """Map each trigger word to its companions, one of which the text must have too.

    A pattern cannot match unless the text has a word of each of its steps. Its rarest step gives the
    triggers, and the next rarest their companions.
    """
    by_tag = _words_by_tag()
    companions: dict[str, set[str]] = {}
    for pattern in PATTERNS:
        # A pattern that only another can confirm is found through that one's words.
        depends = (pattern.guard.after_slots or pattern.guard.before_slots) and not pattern.guard.leads
        fills_a_slot = pattern.slots or ">" in pattern.steps
        if fills_a_slot and not depends and (needs := _required_words(pattern, by_tag)):
            for word in needs[0]:
                companions.setdefault(word, set()).update(needs[1] if needs[1:] else [word])
    spellings: dict[str, list[str]] = {}
    for spelling, word in SPELLINGS.items():
        spellings.setdefault(word, []).extend(_LETTERS.findall(spelling)[-1:])
    triggers: dict[bytes, frozenset[bytes]] = {}
    for word, others in companions.items():
        written = frozenset(s.encode() for other in others for s in (other, *spellings.get(other, ())))
        for spelling in (word, *spellings.get(word, ())):
            triggers[spelling.encode()] = written | triggers.get(spelling.encode(), frozenset())
    return triggers


def _required_words(pattern: TimePattern, by_tag: dict[str, set[str]]) -> list[_Words]:
    """The sets of words that a pattern needs one of each of, rarest first. Empty if it needs a digit."""
    steps = [step.partition(">")[0].split("|") for step in _OPTIONAL.sub("", pattern.steps).split()]
    needs = [frozenset().union(*(by_tag.get(s, ()) if s.isupper() else [s] for s in step)) for step in steps]
    leads = pattern.guard.leads
    if leads and not pattern.guard.capital and all(need & _COMMON for need in needs):
        needs.append(leads | {"around", "about", "like", "to"} if "at" in leads else leads)
    if not all(needs):
        return []
    spelled = [need for need in needs if all(word.isalnum() for word in need)]
    return sorted(spelled, key=lambda need: (len(need & _COMMONEST), len(need & _COMMON)))


def _words_by_tag() -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for word, tags in LEXICON.items():
        head = word.partition("-")[0].partition(" ")[0]
        for tag in tags:
            found.setdefault(tag, set()).add(head)
    return found | {"LENGTH": found["UNIT"]}
