"""Join the pieces that belong together, in any order, into phrases."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from nucleate.language.times.calendar import falls_near
from nucleate.language.times.context import closes_cleanly, is_led, is_ruled_out, opens_cleanly
from nucleate.language.times.meaning import Slots
from nucleate.language.times.pieces import OPENERS, Piece, match_pieces
from nucleate.language.times.slots import is_whole, join, tidy
from nucleate.language.times.tokens import Tokens
from nucleate.language.times.words import words

_LONGEST_GLUE = 3
_NOT_A_DAY = words("hour part")
_GLUE: dict[str, frozenset[str] | None] = {
    **dict.fromkeys(words(", ( ) - on")),
    "at": words("hour part day weekday edge"),
    "of": words("unit month year every"),
    "in": words("month year"),
    "the": words("unit"),
    **dict.fromkeys(words("and /"), words("weekdays")),
    **dict.fromkeys(words("around about say like sometime by before after until from between"), _NOT_A_DAY),
    "for": words("minute meridiem"),
}
"""Words that may stand between two pieces, and the slots of which the second must then fill one."""
_ROLES = {"by": "by", "before": "by", "until": "by", "after": "from", "from": "from"}


class Phrase(NamedTuple):
    first: int
    stop: int
    slots: Slots


class PhraseReader:
    def __init__(self, tokens: Tokens, today: date, *, day_first: bool) -> None:
        self._tokens = tokens
        self._today = today
        self._day_first = day_first
        self._pieces: dict[int, list[Piece]] = {}

    def __iter__(self) -> Iterator[Phrase]:
        tokens, done = self._tokens, 0
        for at, word in enumerate(tokens.words):
            if at >= done and (tokens.tags[at] or word in OPENERS) and (phrase := self._read(at)):
                done = phrase.stop
                if phrase.slots:
                    yield phrase

    def _read(self, at: int) -> Phrase | None:
        self._pieces.clear()
        pieces = self._pieces_at(at)
        if not pieces or not opens_cleanly(self._tokens, at):
            return None
        for piece in pieces:
            if not piece.slots:
                return Phrase(at, piece.stop, {})
            if phrase := self._take(Phrase(at, at, {}), piece):
                return phrase
        return None

    def _pieces_at(self, at: int) -> list[Piece]:
        if at not in self._pieces:
            self._pieces[at] = match_pieces(self._tokens, at)
        return self._pieces[at]

    def _take(self, phrase: Phrase, piece: Piece) -> Phrase | None:
        """The longest whole phrase that goes on with this piece."""
        tokens, doubt = self._tokens, piece.doubt
        vouched = not doubt.after.isdisjoint(phrase.slots) or is_led(tokens, piece)
        if not (vouched or doubt.before) or is_ruled_out(tokens, piece):
            return None
        slots = join(phrase.slots, self._slots_of(piece))
        if slots is None or (slots.pop("falls_on_weekday", False) and not falls_near(self._today, slots)):
            return None
        phrase = Phrase(phrase.first, piece.stop, slots)
        if not vouched:
            return self._extend(phrase, doubt.before)
        if longer := self._extend(phrase, None):
            return longer
        return phrase if is_whole(slots, self._today) and closes_cleanly(tokens, piece.stop) else None

    def _slots_of(self, piece: Piece) -> Slots:
        slots = tidy(piece.slots.copy(), self._today, day_first=self._day_first)
        if "hour" in slots and self._tokens.words[piece.first].startswith("0"):
            slots["exact"] = True
        return slots

    def _extend(self, phrase: Phrase, wanted: frozenset[str] | None) -> Phrase | None:
        said, demands = self._tokens.words, [wanted] if wanted else []
        for at in range(phrase.stop, phrase.stop + _LONGEST_GLUE + 1):
            for piece in self._pieces_at(at):
                suits = piece.slots and all(_fills(piece, demand) for demand in demands)
                if suits and (longer := self._take(phrase, piece)):
                    return longer
            if said[at] not in _GLUE or (said[at] == "until" and "hour" in phrase.slots):
                break
            if demand := _GLUE[said[at]]:
                demands.append(demand)
            if said[at] in _ROLES:
                phrase = phrase._replace(slots=phrase.slots | {"role": _ROLES[said[at]]})
        return None


_PACKED = {"left": "day", "compact": "day", "hhmm": "hour", "from_weekday": "weekdays"}


def _fills(piece: Piece, wanted: frozenset[str]) -> bool:
    return any(_PACKED.get(slot, slot) in wanted for slot in piece.slots)
