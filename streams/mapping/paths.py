"""Field paths: `author.name`, `items[0].sku`, `labels[*].name`, `$key`."""

import json
import re
from collections.abc import Iterator
from functools import cache

ENVELOPE = ("$key", "$headers", "$topic", "$partition", "$offset")
VALUE = "$"
EVERY = slice(None)
STEP = re.compile(r"""\.?(?:\[(-?\d{1,9})\]|\[(\*)\]|\["([^"]*)"\]|\['([^']*)'\])|\.([^.\[\]]+)""")

Step = str | int | slice


@cache
def steps_of(path: str) -> tuple[Step, ...]:
    """The way from a record's envelope, whose member `$` is its value."""
    spelled, at = "." + path.strip(), 0
    steps: list[Step] = []
    while at < len(spelled):
        if not (step := STEP.match(spelled, at)):
            raise ValueError(f"{path[:60]!r} is not a path such as author.name, items[0].sku or tags[*]")
        index, every, *names = step.groups()
        steps.append(int(index) if index else EVERY if every else "".join(filter(None, names)))
        at = step.end()
    return tuple(steps if steps[0] in (VALUE, *ENVELOPE) else [VALUE, *steps])


def look_up(envelope: object, path: str) -> object:
    """None where there is nothing. A path with `[*]` gives a list."""
    steps = steps_of(path)
    found = [each for each in _follow(envelope, steps) if each is not None]
    return (found or None) if EVERY in steps else next(iter(found), None)


def _follow(value: object, steps: tuple[Step, ...]) -> Iterator[object]:
    if not steps:
        yield value
        return
    step, rest = steps[0], steps[1:]
    if isinstance(value, list):
        if isinstance(step, str) and step.isascii() and step.isdigit():
            step = int(step)
        if isinstance(step, slice):
            for item in value:
                yield from _follow(item, rest)
        elif isinstance(step, int) and -len(value) <= step < len(value):
            yield from _follow(value[step], rest)
    elif isinstance(value, dict) and isinstance(step, str):
        # Log shippers flatten their names, as in {"service.name": "api"}.
        while step not in value and rest and isinstance(rest[0], str):
            step, rest = f"{step}.{rest[0]}", rest[1:]
        if step in value:
            yield from _follow(value[step], rest)


def spelling(value: object) -> str:
    """A value as text. Maps and filters compare by it, since TOML's keys can only be text."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
