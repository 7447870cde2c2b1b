"""How a file in `fold/` makes itself known."""

from collections.abc import Callable
from enum import IntEnum, auto
from typing import NamedTuple

from nucleate.graph.space import Space
from nucleate.graph.step import Step
from nucleate.schemas.events import BaseEvent

Apply = Callable[[Step], None]


class Stage(IntEnum):
    """Rules run by stage, and within a stage by the names of their file and function."""

    MASK = auto()
    OBSERVE = auto()
    CLUSTER = auto()
    CRYSTALLIZE = auto()
    FOLLOW = auto()
    NOTICE = auto()
    CONNECT = auto()
    GATHER = auto()
    UPKEEP = auto()
    LAPSE = auto()
    NUDGE = auto()
    WAKE = auto()


class Rule(NamedTuple):
    stage: Stage
    name: str
    events: tuple[type[BaseEvent], ...]
    apply: Apply


_rules: list[Rule] = []
_by_event: dict[type[BaseEvent], list[Apply]] = {}


def rule(stage: Stage, *events: type[BaseEvent]) -> Callable[[Apply], Apply]:
    """Run a function on every event of these types."""

    def register(apply: Apply) -> Apply:
        _rules.append(Rule(stage, f"{apply.__module__}.{apply.__name__}", events, apply))
        _rules.sort(key=lambda each: (each.stage, each.name))
        _by_event.clear()
        return apply

    return register


Alarm = Callable[[Space], float | None]
ALARMS: list[Alarm] = []


def alarm(moment: Alarm) -> Alarm:
    """Have a space woken by a tick at the moment that a function gives, in seconds since 1970."""
    ALARMS.append(moment)
    return moment


def rules_for(event: type[BaseEvent]) -> list[Apply]:
    if event not in _by_event:
        _by_event[event] = [each.apply for each in _rules if issubclass(event, each.events)]
    return _by_event[event]
