"""A space's settings."""

from nucleate.graph.intents.schedule import Schedule, keep
from nucleate.graph.nodes.intent import StoredIntent
from nucleate.graph.preferences import Preferences
from nucleate.graph.rules import Stage, rule
from nucleate.graph.step import Step
from nucleate.schemas import Configure
from nucleate.schemas.events import Command

SETTINGS = [
    name for name in Configure.model_fields if name in Preferences.model_fields.keys() - Command.model_fields
]


@rule(Stage.OBSERVE, Configure)
def configure(step: Step) -> None:
    """Take over what the event gives. Its zone is taken in `zone.py`."""
    space, preferences = step.space, step.space.single(Preferences)
    for name in SETTINGS:
        if (value := getattr(step.event, name)) is not None:
            setattr(preferences, name, value)
    step.save(preferences)
    for _, intent_id in list(space.index(Schedule).alarms.pairs):
        if (intent := space.get(StoredIntent, intent_id)) and intent.held_until:
            intent.held_until = min(intent.held_until, step.at)
            keep(step, intent)
