"""What can be read from an event alone, before it is folded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from nucleate.graph.core.step import Step
from nucleate.language.reader.acts import CAPTION
from nucleate.language.text import READ_CHARACTERS
from nucleate.schemas import Calendar
from nucleate.schemas.events import BaseEvent

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Reader(Generic[T]):
    """Called with a step, it gives the result for that step's event, which may have been read ahead."""

    read_many: Callable[[Sequence[BaseEvent]], Sequence[T]]

    def __call__(self, step: Step) -> T:
        known: dict[object, T] = step.worked_out
        if self not in known:
            known[self] = self.read_many([step.event])[0]
        return known[self]


def text_reader(read: Callable[[str], T]) -> Reader[T]:
    return Reader(lambda events: list(map(read, map(text_in, events))))


def text_in(event: BaseEvent) -> str:
    """What an event says. An entry's description is mostly boilerplate: dial-in numbers and disclaimers."""
    text = (event.title if type(event) is Calendar else event.wording)[:READ_CHARACTERS]
    return CAPTION.sub("", text) if "[" in text else text
