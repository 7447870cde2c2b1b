"""A message as the rules about intents read it."""

from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from itertools import filterfalse

from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.preferences import Preferences
from nucleate.graph.core.readings import quotes_of, without_quotes
from nucleate.graph.core.speakers import Speakers, role_of
from nucleate.graph.core.step import Step, cached_per_step
from nucleate.graph.core.topic import Reader
from nucleate.graph.intents import tuning
from nucleate.language import TimeMention, find_times
from nucleate.language.embedding.word_bags import BagEmbedding, bag_embedding, content_words
from nucleate.language.lexicon import PHRASES, root_of, word_list
from nucleate.language.reader import acts
from nucleate.language.reader.acts import Acts, Clause, ClauseSplit, split_clauses
from nucleate.schemas import Activity, Chat
from nucleate.schemas.events import Role

DATE_WORDS = word_list("date_words")
READ_TOGETHER = 8
"""The act reader's batch size. It is small, so that the work stays in the processor's cache."""

FAULT = Acts(*(float(name == "trouble") for name in Acts._fields))
"""The acts of a program's error line, which is certainly a trouble."""


def _acts_in(batch: Sequence[LoggedEvent]) -> list[tuple[ClauseSplit, list[Clause]]]:
    messages: list[tuple[ClauseSplit, Role]] = [
        (
            split_clauses(without_quotes(each.event.wording, quotes_of(each))),
            getattr(each.event, "role", "user"),
        )
        for each in batch
    ]
    clauses: list[list[Clause]] = []
    for start in range(0, len(messages), READ_TOGETHER):
        clauses += acts.trained_reader().read_many(messages[start : start + READ_TOGETHER])
    return [(each, own) for (each, _), own in zip(messages, clauses, strict=True)]


read_acts = Reader(_acts_in)


class Utterance:
    def __init__(self, step: Step, logged: LoggedEvent) -> None:
        event = logged.event
        self._step, self.logged = step, logged
        self.role: Role = role_of(event, step.space) if isinstance(event, Chat) else "user"
        self.speaker = event.speaker if isinstance(event, Chat) else None
        self._split, self.clauses = read_acts(step) if logged is step.logged else _acts_in([logged])[0]
        self.text = self._split.text
        if isinstance(event, Chat) and self.role != event.role:
            self.clauses = acts.trained_reader().read(self._split, self.role)
        elif isinstance(event, Activity) and PHRASES["fault"].search(self.text):
            self._split = self._split._replace(starts=[0])
            self.clauses = [Clause(0, self._split.tokens, FAULT, joins=False)]

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        return self._split.spans()

    @property
    def at(self) -> datetime:
        return self._step.time_of(self.logged)

    def span_of(self, clauses: Sequence[Clause]) -> tuple[int, int]:
        return self.spans[clauses[0].number][0], self.spans[clauses[-1].number][1]

    def text_of(self, clause: Clause) -> str:
        return self.text[slice(*self.spans[clause.number])]

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The content words of the whole message, without the speakers' names."""
        names = self._step.space.single(Speakers).words
        return tuple(filterfalse(names.__contains__, content_words(self._split.tokens)))

    @cached_property
    def roots(self) -> list[str]:
        return list(map(root_of, self.words))

    @cached_property
    def bag_embedding(self) -> BagEmbedding:
        return bag_embedding(self.words)

    @cached_property
    def times(self) -> list[TimeMention]:
        step = self._step
        day_first = step.space.single(Preferences).reads_day_first(step.zone_name)
        return find_times(self.text, self.at.astimezone(step.zone), day_first=day_first)

    def times_in(self, clauses: Sequence[Clause]) -> list[TimeMention]:
        start, stop = self.span_of(clauses)
        return [each for each in self.times if start <= each.span[0] < stop]

    def asks_for_reminder(self, clause: Clause) -> bool:
        hinted = self.role == "user" and ("me" in clause.tokens or "set" in clause.tokens)
        return hinted and bool(PHRASES["reminder"].search(self.text_of(clause)))


@cached_per_step
def utterance_of(step: Step) -> Utterance:
    return Utterance(step, step.logged)


@cached_per_step
def turns_before(step: Step) -> list[LoggedEvent]:
    """The last few messages that people wrote in this thread, latest first, after the one replied to."""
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
                and earlier.role != "assistant"
                and abs(step.at - step.time_of(logged)) <= tuning.TURN_GAP
            ):
                turns.append(logged)
    return turns
