"""Passing conditions: set, noticed, updated, resolved, and expired."""

from datetime import timedelta

from nucleate.graph.checks import check
from nucleate.graph.fold.facts import is_witness
from nucleate.graph.history import record
from nucleate.graph.indexes import Sorted
from nucleate.graph.knowledge import tuning
from nucleate.graph.knowledge.holding import holding
from nucleate.graph.knowledge.subjects import owner_of, same_subject, subject_of
from nucleate.graph.knowledge.wording import roots
from nucleate.graph.log import LoggedEvent
from nucleate.graph.nodes.state import StoredState
from nucleate.graph.reading import reading_of_text
from nucleate.graph.rules import Stage, alarm, rule
from nucleate.graph.space import Space
from nucleate.graph.step import Step
from nucleate.graph.upkeep.naming import anchor, named_nodes
from nucleate.language.claims import states_in
from nucleate.language.gists import gist, telling_in
from nucleate.language.lines import one_line
from nucleate.schemas import Chat, Correct, SetState, limits
from nucleate.schemas.events import BaseEvent

_states_of_event = reading_of_text(states_in)


class Expiries(Sorted[StoredState]):
    of = StoredState

    def key(self, node: StoredState) -> float | None:
        return node.expires_at.timestamp() if node.holds else None


def _states_of(space: Space, subject: str) -> list[StoredState]:
    return [
        each
        for each in holding(space, StoredState, tuning.COMPARED)
        if same_subject(space, subject, each.subject)
    ]


def _alike(space: Space, subject: str, text: str) -> StoredState | None:
    """One whose words hold these, or the other way round, or that means nearly the same."""
    ours = telling_in(text)
    for state in _states_of(space, subject):
        theirs = telling_in(state.text)
        within = ours and theirs and (roots(ours) <= roots(theirs) or roots(theirs) <= roots(ours))
        near = len(ours) == len(theirs) == 1 and gist(ours).cosine(gist(theirs)) >= tuning.SAME_STATE_COSINE
        if within or near or text.casefold() == state.text.casefold():
            return state
    return None


@check(SetState)
def is_no_duplicate(space: Space, logged: LoggedEvent) -> str | None:
    event = logged.event
    assert isinstance(event, SetState)
    if event.state:
        return (
            anchor(space, logged, event.state)
            if space.get(StoredState, event.state)
            else "the space has no such state"
        )
    alike = _alike(space, event.subject or owner_of(space), event.text or "")
    if event.resolved:
        return None if alike else "no such state holds"
    if alike and alike.expires_at > logged.at:
        return f"the state {alike.id} says nearly the same; give its id to update it"
    return None


@rule(Stage.NOTICE, SetState)
def set_state(step: Step) -> None:
    event = step.event
    assert isinstance(event, SetState)
    subject = subject_of(step, event.subject)
    named = named_nodes(step.space, step.logged, event.state)[0] if event.state else None
    state = named if isinstance(named, StoredState) else _alike(step.space, subject, event.text or "")
    if event.resolved:
        if state:
            _resolve(step, state)
    elif text := event.text or (state and state.text):
        _keep(
            step, state, state.subject if state else subject, one_line(text), event.days or tuning.STATE_DAYS
        )


@rule(Stage.NOTICE, Chat, Correct)
def notice_states(step: Step) -> None:
    for claim in _states_of_event(step)[: tuning.CLAIMS_AN_EVENT]:
        if not is_witness(step, claim.subject):
            continue
        subject = subject_of(step, claim.subject)
        if claim.resolved:
            for state in _states_of(step.space, subject):
                if claim.ends(state.text) and state.first_at <= step.at:
                    _resolve(step, state)
        else:
            known = _alike(step.space, subject, claim.text)
            _keep(step, known, subject, known.text if known else claim.text, claim.days)


def _keep(step: Step, state: StoredState | None, subject: str, text: str, days: float) -> None:
    """However often it is renewed, it lapses `STATE_DAYS` after the last word of it at the latest."""
    until = step.at + timedelta(days=min(days, limits.STATE_DAYS))
    if state is None:
        common = {"first_at": step.at, "last_at": step.at, "expires_at": until, "evidence": []}
        state = StoredState.model_validate(
            common | {"id": step.new_id(StoredState), "title": "", "subject": subject, "text": text}
        )
    if step.at >= state.last_at:
        state.text, state.title, state.status = text, f"{subject}: {text}", "holds"
        state.last_at, state.expires_at = step.at, until
    step.cite(state.id, state.evidence)
    step.save(state)


def _resolve(step: Step, state: StoredState) -> None:
    state.status = "resolved"
    step.save(state)
    record(step, state.id, "completion", "resolved", "It is over.")
    if isinstance(step.event, SetState):
        step.cite(state.id, state.evidence)


@rule(Stage.LAPSE, BaseEvent)
def expire_states(step: Step) -> None:
    for node_id in step.space.index(Expiries).up_to(step.now.timestamp()):
        state = step.space.get(StoredState, node_id)
        assert state
        state.status = "expired"
        step.save(state)
        record(
            step, state.id, "decay", "expired", f"Nothing has been said of it since {state.last_at:%Y-%m-%d}."
        )


@alarm
def next_expiry(space: Space) -> float | None:
    pairs = space.index(Expiries).pairs
    return pairs[0][0] if pairs else None
