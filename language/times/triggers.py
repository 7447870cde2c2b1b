"""Tell, in a few microseconds, that a text cannot hold a time.

A shape cannot match unless the text has a word of each of its steps. Its rarest step gives the
triggers, and the next rarest the company in which they count.
"""

import re
from functools import cache

from nucleate.language.text import SentenceEnd, ascii_words, sentence_spans
from nucleate.language.times.shapes import SHAPES, Shape
from nucleate.language.times.words import COMMON, COMMONEST, LEXICON, SPELLINGS

_OPTIONAL = re.compile(r"\[[^]]+]")
_LETTERS = re.compile(r"[a-z]+")
_DIGIT_OR_AT = re.compile(r"[0-9@]")
_Words = frozenset[str]


def _words_by_symbol() -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for word, tags in LEXICON.items():
        head = word.partition("-")[0].partition(" ")[0]
        for tag in tags:
            found.setdefault(tag, set()).add(head)
    return found | {"LENGTH": found["UNIT"]}


def _needs(shape: Shape, by_tag: dict[str, set[str]]) -> list[_Words]:
    """The sets of words that a shape needs one of each of, rarest first. Digits are looked for apart."""
    steps = [step.partition(">")[0].split("|") for step in _OPTIONAL.sub("", shape.steps).split()]
    needs = [frozenset().union(*(by_tag.get(s, ()) if s.isupper() else [s] for s in step)) for step in steps]
    if shape.doubt.leads and not shape.doubt.capital and all(need & COMMON for need in needs):
        needs.append(
            shape.doubt.leads | {"around", "about", "like", "to"}
            if "at" in shape.doubt.leads
            else shape.doubt.leads
        )
    if not all(needs):
        return []
    spelled = [need for need in needs if all(word.isalnum() for word in need)]
    return sorted(spelled, key=lambda need: (len(need & COMMONEST), len(need & COMMON)))


@cache
def _triggers() -> dict[bytes, frozenset[bytes]]:
    by_tag = _words_by_symbol()
    company: dict[str, set[str]] = {}
    for shape in SHAPES:
        # A piece that only leans on another is found through that one's words.
        leans = (shape.doubt.after or shape.doubt.before) and not shape.doubt.leads
        if (shape.slots or ">" in shape.steps) and not leans and (needs := _needs(shape, by_tag)):
            for word in needs[0]:
                company.setdefault(word, set()).update(needs[1] if needs[1:] else [word])
    spellings: dict[str, list[str]] = {}
    for spelling, word in SPELLINGS.items():
        spellings.setdefault(word, []).extend(_LETTERS.findall(spelling)[-1:])
    triggers: dict[bytes, frozenset[bytes]] = {}
    for word, others in company.items():
        written = frozenset(s.encode() for other in others for s in (other, *spellings.get(other, ())))
        for spelling in (word, *spellings.get(word, ())):
            triggers[spelling.encode()] = written | triggers.get(spelling.encode(), frozenset())
    return triggers


def may_hold_time(text: str) -> bool:
    if _DIGIT_OR_AT.search(text):
        return True
    company, said = _triggers(), ascii_words(text)
    triggers = company.keys() & said
    return bool(triggers) and any(not company[trigger].isdisjoint(said) for trigger in triggers)


def likely_sentences(text: str) -> list[tuple[int, int]]:
    """The spans of the sentences that may hold a time."""
    if not may_hold_time(text):
        return []
    spans = sentence_spans(text, SentenceEnd.NOT_IN_A_DATE)
    return [
        (start, stop) for start, stop in spans if stop - start == len(text) or may_hold_time(text[start:stop])
    ]
