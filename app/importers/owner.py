"""Which of an export's speakers owns the space."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from difflib import get_close_matches

from nucleate.importers.message import Message
from nucleate.importers.source import Source

SPEAKERS_NAMED = 8
MISSPELLING_LIKENESS = 0.8
PHONE = re.compile(r"\+?[\d\s().\u2010-\u2015-]{7,}")
WORD = re.compile(r"[^\s,]+")

Names = tuple[str, ...]
"""One person's, beginning with the one that is shown."""


def names_of(message: Message) -> Names:
    return (message.speaker, *message.aliases)


class SpeakerCounts:
    """Counts who speaks in a whole import, and then picks the owner."""

    def __init__(self) -> None:
        self._counts: Counter[Names] = Counter()
        self._seeming: set[Names] = set()

    def count(self, message: Message) -> None:
        if message.role is None:
            self._counts[names_of(message)] += 1
            if message.seems_own:
                self._seeming.add(names_of(message))

    def owners(self, source: Source) -> set[Names]:
        if not self._counts:
            return set()
        me, configured = source.hints.me, source.home.owner
        found = {names for name in me for names in self._called(name, source)}
        if me and not found:
            self._refuse_misspelling(source)
        if not found and configured:
            found = self._called(configured, source)
        if found := found or self._seeming:
            return found
        cause = f"nobody here is called {' or '.join(map(repr, me))}" if me else "--me names no owner"
        source.note(f"{cause}, so all count as other people; the speakers are {_listed(self._shown())}")
        return set()

    def _called(self, name: str, source: Source) -> set[Names]:
        """Those with this name, or else the one person with this first name."""
        wanted = _plain(name)
        if exact := {names for names in self._counts if wanted in map(_plain, filter(None, names))}:
            return exact
        found = {names for names in self._counts if [wanted] == WORD.findall(_plain(names[0]))[:1]}
        if len(shown := sorted({names[0] for names in found})) > 1:
            raise source.error(f"the owner {name!r} could be {_listed(shown)}; give --me the whole name")
        return found

    def _refuse_misspelling(self, source: Source) -> None:
        """Roles cannot be changed once they are stored, so a likely slip stops the import."""
        spellings = {
            spelling: shown
            for shown in self._shown()
            for spelling in (_plain(shown), *WORD.findall(_plain(shown)))
        }
        for name in source.hints.me:
            for close in get_close_matches(_plain(name), spellings, 1, MISSPELLING_LIKENESS):
                raise source.error(
                    f"nobody here is called {name!r}; give --me {spellings[close]!r} if that is you, "
                    f"or else leave --me out; the speakers are {_listed(self._shown())}"
                )

    def _shown(self) -> list[str]:
        return list(dict.fromkeys(names[0] for names, _ in self._counts.most_common()))


def _plain(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFKC", name).casefold().lstrip("@~ ").split())
    return re.sub(r"\D", "", name) if PHONE.fullmatch(name) else name


def _listed(names: Iterable[str]) -> str:
    every = list(names)
    more = f" and {len(every) - SPEAKERS_NAMED} more" if len(every) > SPEAKERS_NAMED else ""
    return ", ".join(map(repr, every[:SPEAKERS_NAMED])) + more
