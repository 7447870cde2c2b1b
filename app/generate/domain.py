"""A domain's file.

A story is a list of steps, `when | who | text`. `when` is the pause since the last step, such as `2-5m`,
after a chance (`60%`) or a number of repeats (`x3-9`). `who` is `me`, `assistant`, another speaker,
`calendar`, or in a domain without an owner the activity's source.

In the text, `[a|b]` is either. `{slot}` is one of the domain's words, the same throughout a story, and
`{*slot}` is drawn anew. `{slot.1}` is the second of a word's forms, which `~` separates. `{3-9}` is a
number, and `{hex}` is seven hexadecimal digits.
"""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from random import Random
from typing import NamedTuple

DOMAINS = ("personal", "team", "computer-activity", "service-logs")
WHEN = re.compile(r"(?:(\d+)% )?(?:x(\d+)-(\d+) )?(\d+)(?:-(\d+))?([smhd])")
SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}

CHOICE = re.compile(r"\[([^\[\]]*\|[^\[\]]*)\]")
SLOT = re.compile(r"\{(?:(\d+)-(\d+)|(\*?)([a-z_]+)(?:\.(\d))?)\}")


class StoryStep(NamedTuple):
    chance: float
    repeats: tuple[int, int]
    pause_seconds: tuple[int, int]
    who: str
    text: str


class Story(NamedTuple):
    a_day: float
    """How many begin on a day, on average."""

    hours: tuple[int, int]
    """Between which it begins."""

    thread: str | None
    steps: list[StoryStep]


@dataclass(frozen=True)
class Domain:
    stories: list[Story]
    words: dict[str, list[str]]
    hours: tuple[int, int]
    weekdays: int
    owner: str | None = None

    @property
    def events_a_day(self) -> float:
        steps = ((story.a_day, step) for story in self.stories for step in story.steps)
        return sum(a_day * step.chance * sum(step.repeats) / 2 for a_day, step in steps) * self.weekdays / 7


@cache
def load_domain(name: str) -> Domain:
    if name not in DOMAINS:
        raise ValueError(f"There is no domain {name[:40]!r}. Choose from {', '.join(DOMAINS)}.")
    table = tomllib.loads(_read(f"{name}.toml"))
    words = {
        slot: _read(each).splitlines() if isinstance(each, str) else each
        for slot, each in table["words"].items()
    }
    stories = [
        Story(
            each["a_day"],
            tuple(each.get("hours", table["hours"])),
            each.get("thread"),
            list(map(_step, each["steps"])),
        )
        for each in table["story"]
    ]
    return Domain(stories, words, tuple(table["hours"]), table["weekdays"], table.get("owner"))


def _read(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _step(line: str) -> StoryStep:
    when, who, text = line.split(" | ", 2)
    found = WHEN.fullmatch(when)
    assert found, line
    percent, fewest, most, shortest, longest, unit = found.groups()
    pause = int(shortest) * SECONDS[unit], int(longest or shortest) * SECONDS[unit]
    return StoryStep(int(percent or 100) / 100, (int(fewest or 1), int(most or 1)), pause, who, text)


def between(rng: Random, least: int, most: int) -> int:
    """Of a generator's methods, only `random` is promised to give the same in every Python."""
    return least + int(rng.random() * (most - least + 1))


class TemplateFiller:
    """Fills in the texts of one run of a story."""

    def __init__(self, words: Mapping[str, Sequence[str]], rng: Random) -> None:
        self._words, self._rng = words, rng
        self._chosen: dict[str, list[str]] = {}

    def fill(self, text: str) -> str:
        choices = 1
        while choices:
            text, choices = CHOICE.subn(lambda found: self._one_of(found[1].split("|")), text)
        return SLOT.sub(self._slot, text)

    def _one_of(self, options: Sequence[str]) -> str:
        return options[between(self._rng, 0, len(options) - 1)]

    def _slot(self, found: re.Match[str]) -> str:
        least, most, anew, name, form = found.groups()
        if least:
            return str(between(self._rng, int(least), int(most)))
        if anew:
            return self._draw(name)[int(form or 0)]
        if name not in self._chosen:
            self._chosen[name] = self._draw(name)
        return self._chosen[name][int(form or 0)]

    def _draw(self, name: str) -> list[str]:
        if name == "hex":
            return [f"{between(self._rng, 0, 16**7 - 1):07x}"]
        return self.fill(self._one_of(self._words[name])).split("~")
