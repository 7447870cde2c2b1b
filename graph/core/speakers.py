"""The speakers of a space, and which events come from its owner."""

from typing import Literal

from nucleate.graph.core.node import StoredNode
from nucleate.graph.core.preferences import Preferences
from nucleate.graph.core.space import Space
from nucleate.schemas import Action, Annotation, Calendar, Chat, Tick
from nucleate.schemas.events import BaseEvent, Role

KNOWN_SPEAKER_WORDS = 64


class Speakers(StoredNode):
    """The first word of each speaker's name. People use names on any subject, so topics leave these out."""

    prefix = "speakers-"
    type: Literal["speakers"] = "speakers"
    words: tuple[str, ...] = ()
    owners: tuple[str, ...] = ()
    """The words of `words` that name the owner."""

    greeted: tuple[str, ...] = ()
    """Other names that people were greeted with, such as nicknames."""


def is_owners(event: BaseEvent, space: Space) -> bool:
    """Say whether the owner sent an event. A calendar entry with attendees may be anyone's invitation."""
    if isinstance(event, Chat):
        return role_of(event, space) == "user"
    if isinstance(event, Calendar):
        return event.kind == "todo" or not event.attendees
    return not isinstance(event, Tick | Action | Annotation)


def role_of(event: Chat, space: Space) -> Role:
    """Return the speaker's role. Configured names come first, since imports often mark everyone as a user."""
    names = space.single(Preferences)
    if not event.speaker or not (names.owner or names.assistant):
        return event.role
    speaker = event.speaker.casefold()
    if speaker == names.assistant.casefold():
        return "assistant"
    if names.owner.casefold() in (speaker, speaker.partition(" ")[0]):
        return "user"
    return "other" if names.owner and event.role == "user" else event.role
