"""The fold. Every file here holds one rule, and is found by being here."""

from importlib import import_module
from pkgutil import iter_modules

from nucleate.graph.changes import Announcement, Changes
from nucleate.graph.log import LoggedEvent
from nucleate.graph.rules import rules_for
from nucleate.graph.space import Space
from nucleate.graph.step import Step
from nucleate.language.encoder import Encoder

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")


def fold(space: Space, logged: LoggedEvent, encoder: Encoder) -> tuple[Changes, list[Announcement]]:
    """Apply the next event of the space's log. If this raises, the space must be loaded afresh."""
    head = space.head
    step = Step(space, logged, encoder)
    for apply in rules_for(type(logged.event)):
        apply(step)
    if logged.event.moves_clock:
        head.clock = step.now
    space.pass_over(logged)
    announcements = step.announcements()
    # Some of it refers to the step, and that cycle would keep an evicted space in memory.
    step.worked_out.clear()
    return step.changes, announcements
