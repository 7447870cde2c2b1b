"""The files of promises, and what the code offers for each."""

import re
import tomllib
from pathlib import Path

from tests.surface import commands, models, operating, python, routes, signals, tools

FOLDER = Path(__file__).parent / "promises"
CHANGELOG = Path(__file__).parents[2] / "CHANGELOG.md"
BREAKS = tomllib.loads((FOLDER / "breaks.toml").read_text("utf-8"))
OFFERS = {
    "python": python.promises,
    "events": models.events,
    "signals": signals.promises,
    "results": models.results,
    "commands": commands.promises,
    "http": routes.promises,
    "mcp": tools.promises,
    "settings": operating.settings,
    "topics": operating.topics,
    "metrics": operating.metrics,
}


def offered(name):
    return set(OFFERS[name]())


def promised(name):
    return set((FOLDER / f"{name}.txt").read_text("utf-8").splitlines())


def withdrawn(name):
    return {line for lines in BREAKS.values() for line in lines.get(name, ())}


def upgrade_steps():
    """What the changelog tells users to do, by the heading of each entry."""
    entries = re.findall(r"^### (.+)\n((?:(?!#).*\n)*)", CHANGELOG.read_text("utf-8"), re.MULTILINE)
    return {heading: text.partition("**To upgrade:**")[2].strip() for heading, text in entries}


def promise(name, lines):
    """It only ever adds."""
    kept = sorted(promised(name) | lines)
    (FOLDER / f"{name}.txt").write_text("".join(f"{line}\n" for line in kept), "utf-8")
