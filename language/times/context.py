"""Judge a piece by its surroundings."""

import re

from nucleate.language.times.doubts import (
    ARRIVALS,
    BY,
    CLOSERS,
    COUNTED,
    FROM,
    HEDGES,
    MERIDIEM_HINTS,
    MOVES,
    STOPS,
    STREETS,
)
from nucleate.language.times.mention import Role
from nucleate.language.times.pieces import Piece
from nucleate.language.times.tokens import Tokens

_NEARBY_WORDS = 7
_SPOILING_WORDS = 4
_TIME_TAGS = frozenset({"DAYS", "ANY_WEEKDAY", "WEEKDAYS", "MONTH", "ZONE", "EVERY", "YEAR", "PART"})
_JOINED_BEFORE = re.compile(r"(?:[\w$£€#=\\]|\d[-.:,/]|\w[_.])\Z")
_JOINED_AFTER = re.compile(r"[\w°$£€=]|\ ?%|[.:/-]\d|,\d{3}\b|\.[a-z]{2,4}\b|@\w")


def is_ruled_out(tokens: Tokens, piece: Piece) -> bool:
    doubt, said = piece.doubt, tokens.words
    if said[piece.first - 1] in doubt.never_after or said[piece.stop] in doubt.never_before:
        return True
    if doubt.only_after and said[piece.first - 1] not in doubt.only_after:
        return True
    if doubt.spoilers:
        reach = _NEARBY_WORDS if doubt.spoilers >= MOVES else _SPOILING_WORDS
        if not doubt.spoilers.isdisjoint(tokens.before(piece.first, reach)):
            return True
    return doubt.ending != "any" and not _may_end(tokens, piece.stop, doubt.ending)


def _may_end(tokens: Tokens, at: int, ending: str) -> bool:
    word = tokens.words[at]
    if word in STOPS or not word[0].isalnum():
        return word != "'s" or ending != "stop"
    if ending == "stop":
        return False
    if word in CLOSERS or not _TIME_TAGS.isdisjoint(tokens.tags[at]):
        return True
    if word[0].isdigit():
        return "HOUR" in tokens.tags[at]
    plural = word.endswith("s") and not word.endswith(("ss", "us"))
    return ending == "uncounted" and not (plural or word in COUNTED or tokens.words[at + 1] in STREETS)


def is_led(tokens: Tokens, piece: Piece) -> bool:
    """Whether the piece needs nobody to vouch for it, or the word before it does so."""
    doubt, said, at = piece.doubt, tokens.words, piece.first
    if not (doubt.leads or doubt.trails or doubt.after or doubt.before) or said[at - 1] in doubt.leads:
        return True
    if said[piece.stop] in doubt.trails:
        return True
    if "at" in doubt.leads and _stands_for_at(tokens, at):
        return True
    if doubt.capital and tokens.text[slice(*tokens.span(at, at + 1))].istitle():
        return said[at - 1] not in STOPS or said[piece.stop] in STOPS
    return False


def _stands_for_at(tokens: Tokens, at: int) -> bool:
    lead = tokens.words[at - 1]
    if lead in ("around", "about", "like"):
        return tokens.words[at - 2] in ARRIVALS
    return lead == "to" and is_moved(tokens, at)


def is_moved(tokens: Tokens, at: int) -> bool:
    """In "move it from Monday to Friday" the two days are not a range."""
    return not MOVES.isdisjoint(tokens.before(at, _NEARBY_WORDS))


def opens_cleanly(tokens: Tokens, first: int) -> bool:
    """False inside a longer word, number, price or name of a file."""
    start = tokens.places[first].start()
    if start == 0 or tokens.text[start - 1] == " ":
        return True
    if tokens.words[first - 1] == "-" and not tokens.words[first].isdigit():
        return True
    return not _JOINED_BEFORE.search(tokens.text[max(start - 2, 0) : start])


def closes_cleanly(tokens: Tokens, stop: int) -> bool:
    if not tokens.words[stop - 1][-1].isdigit():
        end = tokens.places[stop - 1].end()
        return not tokens.text[end : end + 1].isalnum() and tokens.words[stop] != "_"
    return not _JOINED_AFTER.match(tokens.text, tokens.places[stop - 1].end())


def role_of(tokens: Tokens, first: int, stop: int) -> Role:
    said = tokens.words
    if said[stop : stop + 3] == ["at", "the", "latest"] or said[stop] == "latest":
        return "by"
    leads = [word for word in tokens.before(first, 5) if word not in HEDGES]
    if leads[:3] in (["than", "later", "no"], ["than", "later", "not"]):
        return "by"
    if leads[:2] in (["before", "not"], ["of", "as"]) or leads[:3] == ["than", "earlier", "no"]:
        return "from"
    lead = leads[0] if leads else ""
    return "by" if lead in BY else "from" if lead in FROM else "at"


def meridiem_hint(tokens: Tokens, first: int, stop: int) -> str | None:
    following = tokens.words[stop + 1 : stop + 2] if tokens.words[stop] == "for" else []
    for word in following + tokens.before(first, _NEARBY_WORDS):
        if word in MERIDIEM_HINTS:
            return MERIDIEM_HINTS[word]
    return None
