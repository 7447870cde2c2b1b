"""Join the pieces that belong together, in any order, into phrases."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from nucleate.language.times.context import closes_cleanly, is_led, is_ruled_out, opens_cleanly
from nucleate.language.times.gregorian import falls_near
from nucleate.language.times.links import GLUE, GLUE_ROLES
from nucleate.language.times.meaning import Slots
from nucleate.language.times.pieces import Piece, match_pieces, may_open
from nucleate.language.times.slots import is_whole, join, tidy
from nucleate.language.times.tokens import Tokens

_LONGEST_GLUE = 3
_PACKED = {"left": "day", "compact": "day", "hhmm": "hour", "hhmmss": "hour", "from_weekday": "weekdays"}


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
        for at in range(len(tokens.places)):
            if at >= done and may_open(tokens, at) and (phrase := self._read(at)):
                done = phrase.stop
                if phrase.slots:
                    yield phrase

    def _read(self, at: int) -> Phrase | None:
        pieces = self._pieces_at(at)
        del self._pieces[at]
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
            self._pieces[at] = match_pieces(self._tokens, at) if may_open(self._tokens, at) else []
        return self._pieces[at]

    def _take(self, phrase: Phrase, piece: Piece) -> Phrase | None:
        """The longest whole phrase that goes on with this piece."""
        tokens, doubt = self._tokens, piece.doubt
        vouched = not doubt.after.isdisjoint(phrase.slots) or is_led(tokens, piece)
        if not (vouched or self._may_be_vouched(piece)) or is_ruled_out(tokens, piece):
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

    def _may_be_vouched(self, piece: Piece) -> bool:
        wanted, at = piece.doubt.before, piece.stop
        if not wanted:
            return False
        return self._tokens.words[at] in GLUE or any(_fills(later, wanted) for later in self._pieces_at(at))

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
            if said[at] not in GLUE or (said[at] == "until" and "hour" in phrase.slots):
                break
            if demand := GLUE[said[at]]:
                demands.append(demand)
            if said[at] in GLUE_ROLES:
                phrase = phrase._replace(slots=phrase.slots | {"role": GLUE_ROLES[said[at]]})
        return None


def _fills(piece: Piece, wanted: frozenset[str]) -> bool:
    return any(_PACKED.get(slot, slot) in wanted for slot in piece.slots)
