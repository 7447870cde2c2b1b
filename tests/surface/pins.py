"""The files of promises, and what the code offers for each."""

from pathlib import Path

from tests.surface import commands, models, operating, python, routes, signals, tools

FOLDER = Path(__file__).parent / "promises"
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


def promise(name, lines):
    """It only ever adds."""
    kept = sorted(promised(name) | lines)
    (FOLDER / f"{name}.txt").write_text("".join(f"{line}\n" for line in kept), "utf-8")
