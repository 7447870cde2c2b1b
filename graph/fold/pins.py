"""Notes that are always in the context window."""

from nucleate.graph.checks import check
from nucleate.graph.knowledge import tuning
from nucleate.graph.knowledge.holding import holding
from nucleate.graph.log import LoggedEvent
from nucleate.graph.nodes.state import StoredPin
from nucleate.graph.rules import Stage, rule
from nucleate.graph.space import Space
from nucleate.graph.step import Step
from nucleate.graph.upkeep.naming import anchor, named_nodes
from nucleate.schemas import Pin, Unpin


def _pinned(space: Space, text: str) -> StoredPin | None:
    return next(
        (each for each in holding(space, StoredPin, tuning.PINS) if each.title.split() == text.split()), None
    )


@check(Pin)
def has_room(space: Space, logged: LoggedEvent) -> str | None:
    full = len(holding(space, StoredPin, tuning.PINS)) == tuning.PINS and not _pinned(
        space, logged.event.wording
    )
    return f"{tuning.PINS} notes are pinned already; unpin one" if full else None


@rule(Stage.NOTICE, Pin)
def pin(step: Step) -> None:
    text = " ".join(step.event.wording.split())
    note = _pinned(step.space, text) or StoredPin(
        id=step.new_id(StoredPin), title=text, first_at=step.at, last_at=step.at, evidence=[]
    )
    step.cite(note.id, note.evidence)
    step.save(note)


@check(Unpin)
def is_pinned(space: Space, logged: LoggedEvent) -> str | None:
    assert isinstance(logged.event, Unpin)
    note = space.get(StoredPin, logged.event.pin)
    return anchor(space, logged, note.id) if note and note.holds else "the space has no such pin"


@rule(Stage.NOTICE, Unpin)
def unpin(step: Step) -> None:
    assert isinstance(step.event, Unpin)
    (note,) = named_nodes(step.space, step.logged, step.event.pin)
    if isinstance(note, StoredPin):
        note.status = "lifted"
        step.save(note)
