"""When a space must next be woken."""

from datetime import UTC, datetime

from nucleate.graph.rules import ALARMS, Stage, rule
from nucleate.graph.step import Step
from nucleate.schemas.events import BaseEvent


@rule(Stage.WAKE, BaseEvent)
def set_alarm(step: Step) -> None:
    moments = [moment for ask in ALARMS if (moment := ask(step.space)) is not None]
    step.space.head.wake_at = datetime.fromtimestamp(min(moments), UTC) if moments else None
