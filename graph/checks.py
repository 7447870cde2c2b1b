"""How a rule refuses a command that does not fit the space as it stands."""

from collections.abc import Callable

from nucleate.graph.log import LoggedEvent
from nucleate.graph.space import Space
from nucleate.schemas.events import BaseEvent

Check = Callable[[Space, LoggedEvent], str | None]

CHECKS: dict[type[BaseEvent], Check] = {}


def check(event: type[BaseEvent]) -> Callable[[Check], Check]:
    """Ask a function, before an event of this type joins the log, for a reason to refuse it.

    It may set the event's `anchors`. It is not asked during a refold, so the rule must cope without it.
    """
    return lambda objection: CHECKS.setdefault(event, objection)
