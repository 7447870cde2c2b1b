"""A message as the rules about intents see it: its Reading, given who wrote it."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cached_property
from itertools import filterfalse, islice
from typing import NamedTuple

from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.preferences import Preferences, profile_of
from nucleate.graph.core.readings import own_reading, own_reading_in
from nucleate.graph.core.speakers import Speakers, role_of
from nucleate.graph.core.step import Step, cached_per_step
from nucleate.graph.intents import tuning
from nucleate.language import TimeMention, find_times
from nucleate.language.embedding.word_bags import BagEmbedding, bag_embedding, content_words, content_words_in
from nucleate.language.lexicon import PHRASES, root_of
from nucleate.language.reader.reading import CERTAIN, TASK_ACTS, Act, Span, SpanKind, TaggedClause
from nucleate.language.text import PARSED_CHARACTERS, clause_tokens
from nucleate.language.times.tagged import times_of_clause
from nucleate.schemas import Activity, Chat
from nucleate.schemas.events import Role


class Acts(NamedTuple):
    """The probability that a clause does each thing to the owner's list."""

    none: float = 0.0
    new: float = 0.0
    ack: float = 0.0
    decline: float = 0.0
    about: float = 0.0
    progress: float = 0.0
    postpone: float = 0.0
    done: float = 0.0
    cancel: float = 0.0
    trouble: float = 0.0


FAULT = Acts(trouble=1.0)
"""The acts of a program's error line, which is certainly a trouble."""

FOLLOW_UPS: tuple[Act, ...] = ("ack", "decline", "about", "progress", "postpone", "done", "cancel", "trouble")


class Clause(NamedTuple):
    number: int
    span: Span
    tokens: list[str]
    acts: Acts
    spans: Mapping[SpanKind, tuple[Span, ...]]
    task_act: Act = "own"
    """The likeliest of the acts that state a task."""

    reminder: bool = False
    """The owner asks for a reminder or an alarm."""

    @property
    def alarm(self) -> bool:
        return self.reminder and self.task_act == "alarm"


class Utterance:
    def __init__(self, step: Step, logged: LoggedEvent) -> None:
        event = logged.event
        self._step, self.logged = step, logged
        self.role: Role = role_of(event, step.space) if isinstance(event, Chat) else "user"
        self.speaker = event.speaker if isinstance(event, Chat) else None
        self.text = event.wording[:PARSED_CHARACTERS]
        """The message, with spaces in place of the words that are not its writer's own."""

        reading = own_reading(step) if logged is step.logged else own_reading_in(step.space, logged)
        for start, stop in reading.quotes:
            self.text = self.text[:start] + " " * len(self.text[start:stop]) + self.text[stop:]
        self.clauses: list[Clause] = []
        if isinstance(event, Activity) and PHRASES["fault"].search(self.text):
            self.clauses.append(Clause(0, Span(0, len(self.text)), clause_tokens(self.text), FAULT, {}))
            return
        for tagged in reading.clauses:
            if tokens := clause_tokens(self.text[slice(*tagged.span)]):
                self.clauses.append(self._clause(tagged, tokens))

    def _clause(self, tagged: TaggedClause, tokens: list[str]) -> Clause:
        """The owner's list takes what the owner must do, and what anyone else asks for."""
        remind, alarm, own, plan, request, due = (tagged.acts.get(act, 0) / CERTAIN for act in TASK_ACTS)
        new = tuning.REQUEST_WEIGHT * request + due
        if self.role == "user":
            # Outside a team, an owner's request that names nobody is put to the assistant.
            to_a_person = "person" in tagged.spans or profile_of(self._step.space).name == "team"
            new = remind + alarm + own + due + tuning.PLAN_WEIGHT * plan + request * to_a_person
        follow_ups = [tagged.acts.get(act, 0) / CERTAIN for act in FOLLOW_UPS]
        acts = Acts(max(0.0, 1 - new - sum(follow_ups)), min(new, 1.0), *follow_ups)
        reminder = self.role == "user" and remind + alarm >= tuning.TASK_PROBABILITY
        act = max(TASK_ACTS, key=lambda each: tagged.acts.get(each, 0))
        return Clause(len(self.clauses), tagged.span, tokens, acts, tagged.spans, act, reminder)

    @property
    def at(self) -> datetime:
        return self._step.time_of(self.logged)

    def text_of(self, clause: Clause, kind: SpanKind | None = None) -> str:
        """The clause's words, or only those that are tagged as one kind."""
        spans = clause.spans.get(kind, ()) if kind else [clause.span]
        return " ".join(self.text[start:stop] for start, stop in spans)

    def words_of(self, clause: Clause) -> tuple[str, ...]:
        """The content words of a clause. If it states a task, they leave out the frame and the time."""
        if clause.acts.new >= tuning.TASK_PROBABILITY and (clause.reminder or "task" in clause.spans):
            return content_words_in(self.text_of(clause, "task"))
        return content_words(clause.tokens)

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The content words of the whole message, without the speakers' names."""
        names = self._step.space.single(Speakers).words
        return tuple(filterfalse(names.__contains__, content_words(clause_tokens(self.text))))

    @cached_property
    def roots(self) -> list[str]:
        return list(map(root_of, self.words))

    @cached_property
    def bag_embedding(self) -> BagEmbedding:
        return bag_embedding(self.words)

    @cached_property
    def times(self) -> list[TimeMention]:
        """The times in the whole message, if it is in English."""
        return find_times(self.text, self.at.astimezone(self._step.zone), day_first=self._day_first)

    def times_in(self, clause: Clause) -> list[TimeMention]:
        found = [each for each in self.times if clause.span.start <= each.span[0] < clause.span.stop]
        now, tagged = self.at.astimezone(self._step.zone), clause.spans.get("time", ())
        return times_of_clause(self.text, tagged, found, now, day_first=self._day_first)

    @property
    def _day_first(self) -> bool:
        return self._step.space.single(Preferences).reads_day_first(self._step.zone_name)


@cached_per_step
def utterance_of(step: Step) -> Utterance:
    return Utterance(step, step.logged)


@cached_per_step
def turns_before(step: Step) -> list[LoggedEvent]:
    """The last few messages that people wrote in this thread, latest first, after the one replied to."""
    return _turns(step, with_assistant=False)


def texts_before(step: Step, message: Utterance, clause: Clause) -> Sequence[str]:
    """What a pronoun in the clause may stand for: the start of its message, and then the last turns."""
    turns = (each for each in _turns(step, with_assistant=True) if each is not message.logged)
    said = [each.event.wording for each in islice(turns, tuning.REFERRED_TURNS)]
    return [message.text[: clause.span.start], *said]


def _turns(step: Step, *, with_assistant: bool) -> list[LoggedEvent]:
    event, turns = step.event, list[LoggedEvent]()
    if not isinstance(event, Chat):
        return []
    for logged in reversed(step.space.recent):
        earlier = logged.event
        if isinstance(earlier, Chat):
            if logged.id == event.reply_to:
                turns.insert(0, logged)
            elif len(turns) == tuning.TURNS:
                if not event.reply_to:
                    break
            elif (
                earlier.thread == event.thread
                and (with_assistant or earlier.role != "assistant")
                and abs(step.at - step.time_of(logged)) <= tuning.TURN_GAP
            ):
                turns.append(logged)
    return turns
