"""Who speaks, and which events speak for the owner of a space."""

from typing import Literal

from nucleate.graph.core.node import StoredNode
from nucleate.graph.core.preferences import Preferences
from nucleate.graph.core.space import Space
from nucleate.schemas import Action, Annotation, Calendar, Chat, Tick
from nucleate.schemas.events import BaseEvent, Role

KNOWN_SPEAKER_WORDS = 64


def is_owners(event: BaseEvent, space: Space) -> bool:
    """An entry with attendees may be anyone's invitation. Timers, agents and models are not the owner."""
    if isinstance(event, Chat):
        return role_of(event, space) == "user"
    if isinstance(event, Calendar):
        return event.kind == "todo" or not event.attendees
    return not isinstance(event, Tick | Action | Annotation)


def role_of(event: Chat, space: Space) -> Role:
    """The configured names decide where they can: an import often marks everyone as the owner."""
    names = space.single(Preferences)
    if not event.speaker or not (names.owner or names.assistant):
        return event.role
    speaker = event.speaker.casefold()
    if speaker == names.assistant.casefold():
        return "assistant"
    if names.owner.casefold() in (speaker, speaker.partition(" ")[0]):
        return "user"
    return "other" if names.owner and event.role == "user" else event.role


class Speakers(StoredNode):
    """The words of the speakers' names. People address each other on every topic, so these are none."""

    prefix = "speakers-"
    type: Literal["speakers"] = "speakers"
    words: tuple[str, ...] = ()
    owners: tuple[str, ...] = ()
    """Those of them that are the owner's."""

    greeted: tuple[str, ...] = ()
    """What else people are called to their faces."""
