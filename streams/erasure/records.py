"""Taking what came from forgotten events out of the records on other events."""

from collections.abc import Iterable, Iterator, Sequence

from nucleate.graph.core.ids import event_node_id
from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.core.records import Raised, Recorded, State
from nucleate.graph.intents.tuning import TURN_GAP
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import EventRow
from nucleate.language.lexicon import root_of
from nucleate.language.wording.lines import one_line
from nucleate.schemas import Action, Calendar, Chat, Feedback, Tick
from nucleate.streams.core.codec import event_from
from nucleate.streams.core.pages import log_of
from nucleate.streams.erasure.provenance import events_before, words_in


class RecordRedactor:
    def __init__(self, store: Store, meta: SpaceMeta, forgotten: Sequence[LoggedEvent]) -> None:
        self._store, self._meta = store, meta
        self._forgotten = {each.id: each for each in forgotten}
        self._roots = _roots_in(forgotten)
        self._takes_calendar = any(isinstance(each.event, Calendar) for each in forgotten)
        self._touched = {intent_id for each in forgotten for intent_id in _intents_of(each)}
        """The intents that a forgotten event had a part in. Their recorded states no longer hold."""

        self._titles = {
            (each.event.intent, one_line(title))
            for each in forgotten
            if isinstance(each.event, Feedback) and isinstance(each.unmasked, Feedback)
            for title in (each.event.title, each.unmasked.title)
            if title
        }

    def applied_to(self, rewritten: Iterable[EventRow]) -> list[EventRow]:
        """These rows, tombstones among them, and every other row whose records must change."""
        rows = {row.position: row for row in rewritten}
        for row in log_of(self._store, self._meta) if self._forgotten else ():
            if row.recorded:
                left = self._left(row, before := Recorded.unpacked(row.recorded))
                if left != before or row.position in rows:
                    rows[row.position] = rows.get(row.position, row)._replace(recorded=left.packed())
        return list(rows.values())

    def _left(self, row: EventRow, recorded: Recorded) -> Recorded:
        """A tombstone keeps the states of the intents whose timers its event merely happened to run."""
        if gone := self._forgotten.get(row.event_id):
            states = () if isinstance(gone.event, Tick) else tuple(filter(self._holds, recorded.states))
            return Recorded(states=states, stale_before=recorded.stale_before)
        raised = tuple(filter(None, (self._redacted(row, each) for each in recorded.raised)))
        return recorded.model_copy(
            update={"raised": raised, "states": (*filter(self._holds, recorded.states),)}
        )

    def _holds(self, state: State) -> bool:
        if state.follows_calendar and self._takes_calendar:
            return False
        return state.intent not in self._touched and state.closed_by not in self._forgotten

    def _redacted(self, row: EventRow, raised: Raised) -> Raised | None:
        earlier = tuple(each for each in raised.earlier if each not in self._forgotten)
        if earlier != raised.earlier:
            self._touched.add(raised.id)
            if raised.asked_by:
                return None  # This message only agreed to the request that is forgotten.
        update: dict[str, object] = {"earlier": earlier} if raised.earlier else {}
        lost = self._lost_roots(row, raised)
        if lost & _roots(raised.title) or (raised.id, raised.title) in self._titles:
            update["title"] = ""
        if lost:
            update["words"] = tuple(each for each in raised.words if not lost & _roots(each))
        return raised.model_copy(update=update)

    def _lost_roots(self, row: EventRow, raised: Raised) -> set[str]:
        """The words of the record that it can have only from a forgotten message."""
        if not (suspect := _roots(raised.title, *raised.words) & self._roots):
            return set()
        message = event_from(row)
        if not (suspect := suspect - _roots_in([message])):
            return set()
        cited = self._store.events_named(self._meta.name, list(map(event_node_id, raised.earlier)))
        sources = list(map(event_from, cited))
        if raised.kind != "emergent":
            recent = events_before(self._store, self._meta, row.position)
            sources += [each for each in recent if _in_conversation(message, each)]
        gone = _roots_in(each for each in sources if each.id in self._forgotten)
        return (suspect & gone) - _roots_in(each for each in sources if each.id not in self._forgotten)


def _in_conversation(message: LoggedEvent, earlier: LoggedEvent) -> bool:
    """Whether any version of the rules may have resolved a pronoun of the message from the earlier event."""
    if not (isinstance(message.event, Chat) and isinstance(earlier.event, Chat)):
        return False
    near = earlier.event.thread == message.event.thread and abs(message.at - earlier.at) <= TURN_GAP
    return near or earlier.id == message.event.reply_to


def _intents_of(logged: LoggedEvent) -> Iterator[str]:
    if isinstance(logged.event, Feedback | Action):
        yield logged.event.intent
    if logged.recorded:
        yield from (each.id for each in logged.recorded.raised)
        yield from (each.intent for each in logged.recorded.changes)


def _roots(*texts: str) -> set[str]:
    return set(map(root_of, words_in(list(texts))))


def _roots_in(events: Iterable[LoggedEvent]) -> set[str]:
    """A title can have a speaker's name in place of "me"."""
    return _roots(
        *(f"{each.unmasked.wording} {getattr(each.event, 'speaker', None) or ''}" for each in events)
    )
