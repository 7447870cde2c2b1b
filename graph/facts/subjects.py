"""Whom a claim is about, whether its speaker is believed, and from when it holds."""

from datetime import datetime

from nucleate.graph.core.preferences import Preferences
from nucleate.graph.core.space import Space
from nucleate.graph.core.speakers import Speakers, role_of
from nucleate.graph.core.step import Step
from nucleate.graph.entities.entity import entity_named
from nucleate.language import find_times
from nucleate.language.reader.claims import SPEAKER, Claim
from nucleate.language.reader.names import key_of
from nucleate.language.wording.lines import one_line
from nucleate.schemas import Chat
from nucleate.schemas.moments import as_stored

OWNER = "The owner"


def owner_of(space: Space) -> str:
    """The owner's name: as configured, or else that of the one speaker who has spoken as the owner."""
    owners = space.single(Speakers).owners
    only = entity_named(space, owners[0]) if len(owners) == 1 else None
    return space.single(Preferences).owner or (only.title if only else OWNER)


def is_first_person(subject: str) -> bool:
    return subject == SPEAKER or subject[:3].lower() == "my "


def subject_of(step: Step, name: str | None) -> str:
    """The subject's canonical name: the speaker's for "I" and "my", and an entity's title for its aliases."""
    own = getattr(step.event, "speaker", None) or owner_of(step.space)
    if name is None or name == SPEAKER:
        name = own
    elif name[:3].lower() == "my ":
        name = f"{own}'s {name[3:]}"
    entity = entity_named(step.space, name)
    subject = entity.title if entity and entity.keys[0] != key_of(name) else one_line(name)
    return subject[:1].upper() + subject[1:]


def same_subject(space: Space, one: str, other: str) -> bool:
    entity = entity_named(space, one)
    return key_of(other) in (entity.keys if entity else (key_of(one),))


def is_trusted(step: Step, subject: str) -> bool:
    """An assistant only repeats what it heard, and "I" from an unnamed third party identifies nobody."""
    event = step.event
    role = role_of(event, step.space) if isinstance(event, Chat) else "user"
    return role == "user" or (
        role == "other" and bool(getattr(event, "speaker", None) or not is_first_person(subject))
    )


def valid_since(step: Step, claim: Claim) -> datetime:
    """When the claim starts to hold: in March, for "I moved here in March"."""
    named = find_times(claim.since_text, step.local, prefer="past") if claim.since_text else []
    return min([step.at, *(as_stored(each.start) for each in named if each.dated and not each.rule)])
