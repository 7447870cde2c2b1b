"""Whom a statement is about."""

from nucleate.graph.preferences import Preferences
from nucleate.graph.space import Space
from nucleate.graph.step import Step
from nucleate.graph.topic import Speakers
from nucleate.graph.upkeep.names import entity_named
from nucleate.language.claims import SPEAKER
from nucleate.language.lines import one_line
from nucleate.language.names import key_of

OWNER = "The owner"


def owner_of(space: Space) -> str:
    """As configured, or else the one speaker who has spoken as the owner."""
    owners = space.single(Speakers).owners
    only = entity_named(space, owners[0]) if len(owners) == 1 else None
    return space.single(Preferences).owner or (only.title if only else OWNER)


def is_own(subject: str) -> bool:
    return subject == SPEAKER or subject[:3].lower() == "my "


def subject_of(step: Step, said: str | None) -> str:
    """ "I" and "my" are the speaker's. An entity goes by its title, under whichever name it is spoken of."""
    own = getattr(step.event, "speaker", None) or owner_of(step.space)
    if said is None or said == SPEAKER:
        said = own
    elif said[:3].lower() == "my ":
        said = f"{own}'s {said[3:]}"
    entity = entity_named(step.space, said)
    subject = entity.title if entity and entity.keys[0] != key_of(said) else one_line(said)
    return subject[:1].upper() + subject[1:]


def same_subject(space: Space, one: str, other: str) -> bool:
    entity = entity_named(space, one)
    return key_of(other) in (entity.keys if entity else (key_of(one),))
