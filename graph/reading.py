"""Reading a batch's texts before it is folded.

What depends on an event alone can be worked out for many at once, one reader after another. That
keeps each reader in the processor's caches, and is about twice as fast. It changes no result.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import wraps
from typing import Any, TypeVar

from nucleate.graph.log import LoggedEvent
from nucleate.graph.step import Step
from nucleate.language.acts.clauses import CAPTION
from nucleate.language.words import READ_CHARACTERS
from nucleate.schemas import Calendar
from nucleate.schemas.events import BaseEvent

T = TypeVar("T")
Reader = Callable[[Sequence[BaseEvent]], Sequence[T]]

LEAST_AHEAD, MOST_AHEAD = 4, 256
_READERS: list[Reader[Any]] = []


def reading(reader: Reader[T]) -> Callable[[Step], T]:
    """Register a function from events to a result for each, and return the way to ask for a step's."""
    _READERS.append(reader)

    @wraps(reader)
    def of_step(step: Step) -> T:
        known: dict[object, T] = step.worked_out
        if reader not in known:
            known[reader] = reader([step.event])[0]
        return known[reader]

    return of_step


def reading_of_text(read: Callable[[str], T]) -> Callable[[Step], T]:
    return reading(lambda events: list(map(read, map(text_in, events))))


def text_in(event: BaseEvent) -> str:
    """What an event says. An entry's description is mostly boilerplate: dial-in numbers and disclaimers."""
    text = (event.title if type(event) is Calendar else event.wording)[:READ_CHARACTERS]
    return CAPTION.sub("", text) if "[" in text else text


def read_ahead(
    batch: Sequence[LoggedEvent], is_new: Callable[[LoggedEvent], bool] = lambda _: True
) -> Iterator[LoggedEvent]:
    """The same events, each read before it is given."""
    for start in range(0, len(batch), MOST_AHEAD):
        part = batch[start : start + MOST_AHEAD]
        worded = [logged for logged in part if logged.event.in_graph and is_new(logged)]
        events = [logged.event for logged in worded]
        for reader in _READERS if len(worded) >= LEAST_AHEAD else ():
            # A text that a reader fails on fails again in its own fold, which rejects that event alone.
            with suppress(Exception):
                for logged, result in zip(worded, reader(events), strict=True):
                    logged.read[reader] = result
        yield from part
