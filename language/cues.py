"""What a text says is unresolved: obligations, requests and trouble. English only."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files

from nucleate.language.words import READ_CHARACTERS

_CUES = {
    name: re.compile(pattern)
    for name, pattern in tomllib.loads(
        files("nucleate.language").joinpath("data", "cues.toml").read_text("utf-8")
    ).items()
}
CLAUSE_END = re.compile(r"[.!?;]+(?:\s+|$)|\n+|,? (?:but|so|because) |,? and (?=i |also )")


@dataclass(frozen=True)
class Obligation:
    """A task, and the clause that states it."""

    task: str
    clause: str


def _clauses(text: str) -> Iterator[tuple[str, str]]:
    for clause in CLAUSE_END.split(text[:READ_CHARACTERS].replace("\u2019", "'")):
        lowered = clause.lower()
        yield (clause if len(lowered) == len(clause) else lowered), lowered


def find_obligations(text: str, *, by_owner: bool) -> Iterator[Obligation]:
    """What the owner commits to in their own text, or is asked for in another's."""
    for clause, lowered in _clauses(text):
        cue = _CUES["commitment" if by_owner else "request"].search(lowered)
        if (
            cue
            and not _CUES["doubt"].search(lowered, 0, cue.start())
            and not _CUES["idiom"].match(lowered, cue.end())
        ):
            yield Obligation(clause[cue.end() :], clause)


def find_finished(text: str) -> Iterator[str]:
    """The clauses that report something as done."""
    for clause, lowered in _clauses(text):
        if _CUES["finished"].search(lowered) and not _CUES["doubt"].search(lowered) and "n't" not in lowered:
            yield clause


def tells_of_trouble(text: str) -> bool:
    return bool(_CUES["trouble"].search(text[:READ_CHARACTERS].lower()))
