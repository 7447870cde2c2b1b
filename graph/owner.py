"""Which events speak for the owner of a space."""

from nucleate.graph.intents.utterance import role_of
from nucleate.graph.space import Space
from nucleate.schemas import Action, Annotation, Calendar, Chat, Tick
from nucleate.schemas.events import BaseEvent


def is_owners(event: BaseEvent, space: Space) -> bool:
    """An entry with attendees may be anyone's invitation. Timers, agents and models are not the owner."""
    if isinstance(event, Chat):
        return role_of(event, space) == "user"
    if isinstance(event, Calendar):
        return event.kind == "todo" or not event.attendees
    return not isinstance(event, Tick | Action | Annotation)
