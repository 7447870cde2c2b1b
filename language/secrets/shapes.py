"""Secrets that are recognized by their form: keys of known formats, long random strings and card numbers."""

import re
from collections.abc import Iterator

from nucleate.language.secrets.patterns import BEFORE_CHARACTERS, PATTERNS, SHAPES, WORDS, Secret, before

SHAPED_CHARACTERS = 14
"""Most shapes have a run this long without a space, and most messages have none."""

LONG_STRING = re.compile(r"\w++://\S+|(?<![\w+/.~\\-])(?P<string>[A-Za-z0-9+/_-]{20,}+=*+)(?!\.\w|@)|\w+")
LONG_RUN = re.compile(r"[A-Za-z0-9+/_-]{20}")
PATH = re.compile(r"/?[a-z]{2,}+/[\w-]++/")
PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
HEXADECIMAL = re.compile(r"(?:\w{1,12}[-_]|0x)?[0-9a-fA-F-]+")
RANDOM_PIECE_CHARACTERS = 2.8
"""A random string changes between capitals, small letters and digits about every second character."""

LEAST_CASE_SHARE = 0.2
ONE_CASE_CHARACTERS = 32

NUMBER = re.compile(r"\d(?:(?:\ ?[-\u2013]\ ?|[.\t\n_\u00a0\u2009\u202f]|\ {1,3})?\d){12,}")
GROUP = re.compile(r"\d+")
CARD_GROUPINGS = ((4, 4, 4, 4), (4, 6, 5), (4, 6, 4), (16,), (15,))
CARD_DIGITS = 19
EXPIRY_AND_CODE = re.compile(r"[ ,]{1,3}(?:exp\w{0,5}:? )?\d\d/\d\d(?:\d\d)?[ ,]{1,3}(\d{3,4})\b")
DOUBLED = (0, 2, 4, 6, 8, 1, 3, 5, 7, 9)


def shaped_secrets(text: str) -> Iterator[Secret]:
    longest = max(map(len, text.split()), default=0)
    if longest >= SHAPED_CHARACTERS or any(map(text.__contains__, WORDS["shape_hints"])):
        for name, shape in SHAPES.items():
            kind = "password" if name in WORDS["password_shapes"] else "key"
            yield from (Secret(*found.span("secret"), kind) for found in shape.finditer(text))
        for found in LONG_STRING.finditer(text) if LONG_RUN.search(text) else ():
            if found["string"] and _is_random(found["string"]):
                yield Secret(*found.span(), "key")
    for number in NUMBER.finditer(text):
        for card in _cards_in(number):
            yield card
            if code := EXPIRY_AND_CODE.match(text, card.end):
                yield Secret(*code.span(1), "pin")


def _is_random(string: str) -> bool:
    """Hexadecimal is left alone: without a name it is a hash or a UUID far more often than a key."""
    if PATH.match(string):
        return False
    pieces = PIECE.findall(string)
    if HEXADECIMAL.fullmatch(string) or sum(map(len, pieces)) >= RANDOM_PIECE_CHARACTERS * len(pieces):
        return False
    capitals, small = sum(map(str.isupper, string)), sum(map(str.islower, string))
    if min(capitals, small) > LEAST_CASE_SHARE * (capitals + small):
        return True
    return string.isalnum() and len(string) >= ONE_CASE_CHARACTERS


def _cards_in(number: re.Match[str]) -> Iterator[Secret]:
    """A whole number may be grouped in any way. Part of a longer one must be grouped as cards are."""
    text, (start, end) = number.string, number.span()
    lead = text[max(0, start - BEFORE_CHARACTERS) : start].lower()
    in_a_code = any(each.isascii() and each.isalpha() for each in lead[-1:] + text[end : end + 1])
    if in_a_code or before("other_number", lead, len(lead)):
        return
    groups = list(GROUP.finditer(text, start, end))
    sizes = tuple(len(group[0]) for group in groups)
    runs = [groups] if sum(sizes) <= CARD_DIGITS and number[0].count(".") != 1 else []
    runs += [
        groups[first : first + len(grouping)]
        for first in range(len(groups))
        for grouping in CARD_GROUPINGS
        if sizes[first : first + len(grouping)] == grouping
    ]
    for run in runs:
        is_decimals = len(run) == 1 and run[0].start() > start and text[run[0].start() - 1] == "."
        if not is_decimals and _is_card([int(digit) for group in run for digit in group[0]]):
            yield Secret(run[0].start(), run[-1].end(), "card")


def _is_card(digits: list[int]) -> bool:
    """It starts as an issuer's numbers do, and passes the Luhn check."""
    issued = PATTERNS["issuer"].fullmatch("".join(map(str, digits)))
    return bool(issued) and (sum(digits[::-2]) + sum(DOUBLED[each] for each in digits[-2::-2])) % 10 == 0
