"""Learn who speaks."""

from nucleate.graph import tuning
from nucleate.graph.intents.utterance import role_of
from nucleate.graph.rules import Stage, rule
from nucleate.graph.step import Step
from nucleate.graph.topic import Speakers
from nucleate.language.phrases import PHRASES
from nucleate.language.words import split_words
from nucleate.schemas import Chat

GREETING_CHARACTERS = 40


@rule(Stage.OBSERVE, Chat)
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


@rule(Stage.OBSERVE, Chat)
def learn_nickname(step: Step) -> None:
    """ "Hey Mel!" names someone whom the log may know only as Melanie."""
    if found := PHRASES["greeted"].match(step.event.wording, 0, GREETING_CHARACTERS):
        speakers, word = step.space.single(Speakers), found["name"].lower()
        if word not in speakers.words and word not in speakers.greeted:
            speakers.greeted = (*speakers.greeted, word)[-tuning.KNOWN_SPEAKER_WORDS :]
            step.save(speakers)
