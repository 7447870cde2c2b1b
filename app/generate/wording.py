"""Filling in a step's text.

`[a|b]` is either. `{slot}` is one of the domain's words, the same throughout a story, and `{*slot}` is
drawn anew. `{slot.1}` is the second of a word's forms, which `~` separates. `{3-9}` is a number, and
`{hex}` is seven hexadecimal digits.
"""

import re
from collections.abc import Mapping, Sequence
from random import Random

CHOICE = re.compile(r"\[([^\[\]]*\|[^\[\]]*)\]")
SLOT = re.compile(r"\{(?:(\d+)-(\d+)|(\*?)([a-z_]+)(?:\.(\d))?)\}")


def between(chance: Random, least: int, most: int) -> int:
    """Of a generator's methods, only `random` is promised to give the same in every Python."""
    return least + int(chance.random() * (most - least + 1))


class TemplateFiller:
    """For one telling of a story."""

    def __init__(self, words: Mapping[str, Sequence[str]], chance: Random) -> None:
        self._words, self._chance = words, chance
        self._cast: dict[str, list[str]] = {}

    def fill(self, text: str) -> str:
        choices = 1
        while choices:
            text, choices = CHOICE.subn(lambda found: self._one_of(found[1].split("|")), text)
        return SLOT.sub(self._slot, text)

    def _one_of(self, options: Sequence[str]) -> str:
        return options[between(self._chance, 0, len(options) - 1)]

    def _slot(self, found: re.Match[str]) -> str:
        least, most, anew, name, form = found.groups()
        if least:
            return str(between(self._chance, int(least), int(most)))
        if anew:
            return self._drawn(name)[int(form or 0)]
        if name not in self._cast:
            self._cast[name] = self._drawn(name)
        return self._cast[name][int(form or 0)]

    def _drawn(self, name: str) -> list[str]:
        if name == "hex":
            return [f"{between(self._chance, 0, 16**7 - 1):07x}"]
        return self.fill(self._one_of(self._words[name])).split("~")
