"""What stays in the context window until it ends: temporary states, and pinned notes."""

from datetime import timedelta

from nucleate.graph.core.history import record
from nucleate.graph.core.indexes import sorted_index
from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.space import Space
from nucleate.graph.core.step import Step
from nucleate.graph.core.topic import own_text_reader
from nucleate.graph.entities.references import record_anchors, resolve_nodes
from nucleate.graph.facts import tuning
from nucleate.graph.facts.nodes import StoredPin, StoredState, current_assertions
from nucleate.graph.facts.subjects import is_trusted, owner_of, same_subject, subject_of
from nucleate.language.embedding.word_bags import bag_embedding, content_words_in
from nucleate.language.lexicon import root_of
from nucleate.language.reader.claims import states_in
from nucleate.language.wording.lines import one_line
from nucleate.schemas import SetState, Unpin, limits

STATES_BY_EXPIRY = sorted_index(StoredState, lambda state: state.expires_at if state.holds else None)

read_states = own_text_reader(states_in)


def notice_states(step: Step) -> None:
    for claim in read_states(step)[: tuning.CLAIMS_PER_EVENT]:
        if not is_trusted(step, claim.subject):
            continue
        subject = subject_of(step, claim.subject)
        if claim.resolved:
            for state in _states_of(step.space, subject):
                if claim.ends(state.text) and state.first_at <= step.at:
                    _resolve(step, state)
        else:
            known = _similar_state(step.space, subject, claim.text)
            _save_state(step, known, subject, known.text if known else claim.text, claim.days)


def check_set_state(space: Space, logged: LoggedEvent[SetState]) -> str | None:
    event = logged.event
    if event.state:
        known = space.get(StoredState, event.state)
        return record_anchors(space, logged, event.state) if known else "the space has no such state"
    similar = _similar_state(space, event.subject or owner_of(space), event.text or "")
    if event.resolved:
        return None if similar else "no such state holds"
    if similar and similar.expires_at > logged.at:
        return f"the state {similar.id} says nearly the same; give its id to update it"
    return None


def set_state(step: Step[SetState]) -> None:
    event = step.event
    subject = subject_of(step, event.subject)
    named = resolve_nodes(step.space, step.logged, event.state)[0] if event.state else None
    state = named if isinstance(named, StoredState) else _similar_state(step.space, subject, event.text or "")
    if event.resolved:
        if state:
            _resolve(step, state)
    elif text := event.text or (state and state.text):
        _save_state(
            step, state, state.subject if state else subject, one_line(text), event.days or tuning.STATE_DAYS
        )


def _states_of(space: Space, subject: str) -> list[StoredState]:
    return [
        each
        for each in current_assertions(space, StoredState, tuning.COMPARED_STATES)
        if same_subject(space, subject, each.subject)
    ]


def _similar_state(space: Space, subject: str, text: str) -> StoredState | None:
    """A state of the subject whose words include these or are among them, or mean nearly the same."""
    ours = content_words_in(text)
    for state in _states_of(space, subject):
        theirs = content_words_in(state.text)
        fewer, more = sorted((set(map(root_of, ours)), set(map(root_of, theirs))), key=len)
        within = fewer and fewer <= more
        near = (
            len(ours) == len(theirs) == 1
            and bag_embedding(ours).cosine(bag_embedding(theirs)) >= tuning.SAME_STATE_COSINE
        )
        if within or near or text.casefold() == state.text.casefold():
            return state
    return None


def _save_state(step: Step, state: StoredState | None, subject: str, text: str, days: float) -> None:
    """Create or renew a state. It expires at most `limits.STATE_DAYS` after its last mention."""
    until = step.at + timedelta(days=min(days, limits.STATE_DAYS))
    state = state or step.create(StoredState, title="", subject=subject, text=text, expires_at=until)
    if step.at >= state.last_at:
        state.text, state.title, state.status = text, f"{subject}: {text}", "holds"
        state.last_at, state.expires_at = step.at, until
    step.cite(state)
    step.save(state)


def _resolve(step: Step, state: StoredState) -> None:
    state.status = "resolved"
    step.save(state)
    record(step, state.id, "completion", "resolved", "It is over.")
    if isinstance(step.event, SetState):
        step.cite(state)


def expire_states(step: Step) -> None:
    for state in step.space.index(STATES_BY_EXPIRY).up_to(step.now.timestamp()):
        state.status = "expired"
        step.save(state)
        record(
            step, state.id, "decay", "expired", f"Nothing has been said of it since {state.last_at:%Y-%m-%d}."
        )


def next_state_expiry(space: Space) -> float | None:
    return space.index(STATES_BY_EXPIRY).least_key()


def check_pin(space: Space, logged: LoggedEvent) -> str | None:
    full = len(current_assertions(space, StoredPin, tuning.PINS)) == tuning.PINS
    if full and not _pinned(space, logged.event.wording):
        return f"{tuning.PINS} notes are pinned already; unpin one"
    return None


def pin(step: Step) -> None:
    text = " ".join(step.event.wording.split())
    note = _pinned(step.space, text) or step.create(StoredPin, title=text)
    step.cite(note)
    step.save(note)


def _pinned(space: Space, text: str) -> StoredPin | None:
    pins = current_assertions(space, StoredPin, tuning.PINS)
    return next((each for each in pins if each.title.split() == text.split()), None)


def check_unpin(space: Space, logged: LoggedEvent[Unpin]) -> str | None:
    note = space.get(StoredPin, logged.event.pin)
    return record_anchors(space, logged, note.id) if note and note.holds else "the space has no such pin"


def unpin(step: Step[Unpin]) -> None:
    (note,) = resolve_nodes(step.space, step.logged, step.event.pin)
    if isinstance(note, StoredPin):
        note.status = "lifted"
        step.save(note)
