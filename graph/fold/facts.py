"""Plain statements about people and things become facts."""

from datetime import datetime

from nucleate.graph.intents.utterance import role_of
from nucleate.graph.knowledge import tuning
from nucleate.graph.knowledge.facts import note_fact, resolved
from nucleate.graph.knowledge.subjects import is_own
from nucleate.graph.reading import reading_of_text
from nucleate.graph.rules import Stage, rule
from nucleate.graph.step import Step
from nucleate.language import find_times
from nucleate.language.claims import Claim, claims_in
from nucleate.schemas import Activity, Chat
from nucleate.schemas.moments import as_stored

_claims_of = reading_of_text(claims_in)


def is_witness(step: Step, subject: str) -> bool:
    """An assistant only repeats what it was told, and "I" from a nameless stranger is nobody."""
    event = step.event
    role = role_of(event, step.space) if isinstance(event, Chat) else "user"
    return role == "user" or (
        role == "other" and bool(getattr(event, "speaker", None) or not is_own(subject))
    )


@rule(Stage.NOTICE, Chat, Activity)
def notice_facts(step: Step) -> None:
    for claim in _claims_of(step)[: tuning.CLAIMS_AN_EVENT]:
        if is_witness(step, claim.subject):
            note_fact(step, resolved(step, claim), since(step, claim))


def since(step: Step, claim: Claim) -> datetime:
    """ "I moved here in March" holds from March."""
    named = find_times(claim.since_text, step.local, prefer="past") if claim.since_text else []
    return min([step.at, *(as_stored(each.start) for each in named if each.dated and not each.rule)])
