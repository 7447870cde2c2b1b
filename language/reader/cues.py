"""A cheap prefilter, which spares a reader the many messages in which it could find nothing."""

from collections.abc import Iterable

from nucleate.language.text import ascii_words


class Cues:
    """Words without which a reader can find nothing. Most count only next to certain other words."""

    def __init__(self) -> None:
        self._neighbours: dict[bytes, dict[tuple[int, int], set[bytes]]] = {}
        self._words: set[bytes] = set()

    def add(self, entries: Iterable[str], *, after: Iterable[str] = (), within: int = 1) -> None:
        """Add entries that count anywhere, or only if one of `after` stands `within` so many words before.

        An entry of several words is recognized by its longest, which is likely its rarest, and one neighbour.
        """
        leads = {ascii_words(lead)[-1] for lead in after}
        for entry in entries:
            words = ascii_words(entry)
            cue = max(words, key=len)
            at = words.index(cue)
            if len(words) == 1:
                reach, neighbours = ((-within, 0), leads) if leads else ((0, 1), {cue})
            else:
                reach, neighbours = ((-1, 0), {words[at - 1]}) if at else ((1, 2), {words[1]})
            self._neighbours.setdefault(cue, {}).setdefault(reach, set()).update(neighbours)
            self._words.add(cue)

    def are_in(self, text: str) -> bool:
        words = ascii_words(text)
        for cue in self._words.intersection(words):
            at = -1
            for _ in range(words.count(cue)):
                at = words.index(cue, at + 1)
                for (start, stop), neighbours in self._neighbours[cue].items():
                    if not neighbours.isdisjoint(words[at + start if at + start > 0 else 0 : at + stop]):
                        return True
        return False
