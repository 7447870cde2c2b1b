"""Who speaks, and which events speak for the owner of a space."""

from nucleate.graph.core import tuning
from nucleate.graph.core.preferences import Preferences
from nucleate.graph.core.space import Space
from nucleate.graph.core.step import Step
from nucleate.graph.core.topic import Speakers
from nucleate.language.lexicon import PHRASES
from nucleate.language.text import split_words
from nucleate.schemas import Action, Annotation, Calendar, Chat, Tick
from nucleate.schemas.events import BaseEvent, Role

GREETING_CHARACTERS = 40


def learn_speaker(step: Step) -> None:
    """Remember the first word of each new speaker's name, which is what others call them."""
    assert isinstance(step.event, Chat)
    speakers = step.space.single(Speakers)
    for word in split_words(step.event.speaker or "")[:1]:
        if word not in speakers.words:
            speakers.words = (*speakers.words, word)[-tuning.KNOWN_SPEAKER_WORDS :]
            step.save(speakers)
        if word not in speakers.owners and role_of(step.event, step.space) == "user":
            speakers.owners = (*speakers.owners, word)[-tuning.KNOWN_SPEAKER_WORDS :]
            step.save(speakers)


def learn_nickname(step: Step) -> None:
    """ "Hey Mel!" names someone whom the log may know only as Melanie."""
    if found := PHRASES["greeted"].match(step.event.wording, 0, GREETING_CHARACTERS):
        speakers, word = step.space.single(Speakers), found["name"].lower()
        if word not in speakers.words and word not in speakers.greeted:
            speakers.greeted = (*speakers.greeted, word)[-tuning.KNOWN_SPEAKER_WORDS :]
            step.save(speakers)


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
