"""Whether a stored signal was derived from forgotten events.

It is worked out from the log, the graph's edges and the nodes' history, so a signal needs no record of
its own. Words are compared only to see whether a text took anything from a source that it could read.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import islice

from nucleate.graph.core.ids import ARCHIVE_PREFIX, event_node_id
from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.meta import SpaceMeta
from nucleate.graph.core.space import RECENT_EVENTS
from nucleate.graph.intents.tuning import TURN_GAP, TURNS
from nucleate.graph.store.base import Store
from nucleate.graph.store.rows import EventRow
from nucleate.language.lexicon import FUNCTION_WORDS
from nucleate.language.text import verbatim_words
from nucleate.schemas import Activity, Alias, Annotation, Chat, Intent, Signal, limits
from nucleate.streams.core.codec import event_from
from nucleate.streams.core.pages import events_between

QUOTING_TYPES = (
    "concept.merged",
    "concept.split",
    "decision.reversed",
    "decision.shifted",
    "entity.merged",
    "episode.formed",
    "merge.proposed",
    "saga.formed",
    "tradeoff.resolved",
)
"""These signals quote the title of a node beside their own."""

NAMING_FIELDS = ("intent", "node", "other")
"""The fields in which a command or a proposal names a node."""

PAGE_ROWS = 100


class Provenance:
    """Traces a space's signals. Ask in their order, because a node keeps the words that it was once given."""

    def __init__(self, store: Store, meta: SpaceMeta, forgotten: Sequence[EventRow]) -> None:
        self._store, self._meta = store, meta
        self._forgotten = {row.event_id: event_from(row) for row in forgotten}
        self._earlier: set[str] = set()
        self._positions: dict[str, int] = {}
        self._followers: dict[datetime, list[int]] = defaultdict(list)
        """By their time, the positions of the events that had a forgotten one among their recent events."""

        self._borrowed: dict[datetime, set[str]] = {}

        self._sources: dict[str, list[LoggedEvent]] = defaultdict(list)
        """By node, the forgotten events that fed it or named it."""

        self._linked: dict[str, set[str]] = defaultdict(set)
        self._derived: set[str] = set()
        if forgotten:
            self._read_log(forgotten[0].position)
            self._read_graph()

    def _read_log(self, first: int) -> None:
        in_reach = 0
        for row in events_between(self._store, self._meta.name, self._meta.start, self._meta.position):
            if row.position < first:
                self._earlier.add(row.event_id)
                continue
            self._positions[row.event_id] = row.position
            if row.event_id in self._forgotten:
                in_reach = RECENT_EVENTS
            elif in_reach and (logged := event_from(row)).event.in_graph:
                self._followers[logged.at].append(row.position)
                in_reach -= 1

    def _borrowed_at(self, raised_at: datetime) -> set[str]:
        """The words that a message of that moment could have taken from a forgotten turn."""
        if raised_at not in self._borrowed:
            self._borrowed[raised_at] = set()
            positions = self._followers.get(raised_at)
            for row in self._store.events_at(self._meta.name, positions) if positions else ():
                message = event_from(row)
                for turn in turns_referred_to(message, events_before(self._store, self._meta, row.position)):
                    if turn.id in self._forgotten:
                        self._borrowed[raised_at] |= borrowed_words(message, turn)
        return self._borrowed[raised_at]

    def _read_graph(self) -> None:
        store, name = self._store, self._meta.name
        by_node: dict[str, list[LoggedEvent]] = defaultdict(list)
        for logged in self._forgotten.values():
            by_node[logged.node_id].append(logged)
            for node_id in filter(None, (getattr(logged.event, each, None) for each in NAMING_FIELDS)):
                self._sources[node_id].append(logged)
            # An alias names its entity only through that one's evidence.
            for event_id in logged.anchors if isinstance(logged.event, Alias) else ():
                by_node[event_node_id(event_id)].append(logged)
        for edge in store.edges_from(name, list(by_node)):
            self._sources[edge.target] += by_node[edge.source]
        for edge in store.edges(name, of_events=False):
            self._link(edge.source, edge.target)
        history = sorted(store.nodes(name, ARCHIVE_PREFIX), key=lambda row: row.position)
        for fields in (row.fields for row in history if row.fields.get("other")):
            node, other = fields["node"], fields["other"]
            self._link(node, other)
            # A merge or a split hands members from one node to the other.
            if fields["action"] in ("merged", "split"):
                both = {each.id: each for each in self._sources[node] + self._sources[other]}
                self._sources[node], self._sources[other] = list(both.values()), list(both.values())

    def _link(self, one: str, other: str) -> None:
        self._linked[one].add(other)
        self._linked[other].add(one)

    def names_forgotten(self, signal: Signal) -> bool:
        """Whether a forgotten event caused it, is its evidence or closed its intent."""
        named = signal.cause, *signal.evidence, getattr(signal.node, "closed_by", None)
        return any(each in self._forgotten for each in named)

    def is_derived(self, signal: Signal) -> bool:
        """Whether what it says of its node came, in any part, from a forgotten event."""
        if not self._forgotten or not (node := signal.node) or signal.cause in self._earlier:
            return False
        if node.id in self._derived or (
            self._was_shaped(signal, node) if isinstance(node, Intent) else self._was_fed(signal, node.id)
        ):
            self._derived.add(node.id)
        return node.id in self._derived or (signal.type in QUOTING_TYPES and self._quotes(signal, node.id))

    def _sources_then(self, signal: Signal, node_id: str) -> list[LoggedEvent]:
        position = self._positions.get(signal.cause, self._meta.position)
        return [each for each in self._sources.get(node_id, ()) if each.position <= position]

    def _was_fed(self, signal: Signal, node_id: str) -> bool:
        """Whether a forgotten event was the node's evidence, or a command on it."""
        evidence = getattr(signal.node, "evidence", ())
        return any(each in self._forgotten for each in evidence) or bool(self._sources_then(signal, node_id))

    def _was_shaped(self, signal: Signal, intent: Intent) -> bool:
        """Whether a forgotten event raised the intent, changed it or gave it words. A mention does not."""
        cited = [self._forgotten[each] for each in signal.evidence if each in self._forgotten]
        for source in cited + self._sources_then(signal, intent.id):
            if source.at <= intent.crystallized_at or not isinstance(source.event, Chat | Activity):
                return True
            if source.id == signal.cause and not signal.nudge:
                return True
        cause = self._forgotten.get(signal.cause)
        if cause and (isinstance(cause.event, Annotation) or hasattr(cause.event, "intent")):
            return True
        title = words_in(intent.title)
        if intent.kind == "emergent" and len(signal.evidence) >= limits.EVIDENCE_IDS:
            # Its title may be from a mention that had left the evidence before it crystallized.
            older = (each for each in self._forgotten.values() if each.at <= intent.crystallized_at)
            return any(title & words_in(each.event.wording) for each in older)
        return not title.isdisjoint(self._borrowed_at(intent.crystallized_at))

    def _quotes(self, signal: Signal, node_id: str) -> bool:
        named = (getattr(signal.node, each, None) for each in NAMING_FIELDS)
        quoted = self._linked[node_id].union(filter(None, named))
        words = words_in([signal.why, getattr(signal.node, "title", None)])
        return any(words & _words_of(each) for other in quoted for each in self._sources_then(signal, other))


def turns_referred_to(message: LoggedEvent, recent: Sequence[LoggedEvent]) -> list[LoggedEvent]:
    """The turns that a task in the message can take words from: "the boots" for "take them back"."""
    if not isinstance(chat := message.event, Chat):
        return []
    replied_to = (each for each in recent if each.id == chat.reply_to and isinstance(each.event, Chat))
    in_thread = (
        each
        for each in recent
        if isinstance(each.event, Chat)
        and each.event.thread == chat.thread
        and abs(message.at - each.at) <= TURN_GAP
    )
    return [*replied_to, *islice(in_thread, TURNS)]


def borrowed_words(message: LoggedEvent, earlier: LoggedEvent) -> set[str]:
    """The words that a title can have only from the earlier event."""
    return words_in(earlier.event.wording) - words_in(message.event.wording)


def events_before(store: Store, meta: SpaceMeta, position: int) -> list[LoggedEvent]:
    """The recent events as the fold had them at a position, latest first."""
    rows = (
        row
        for until in range(position - 1, meta.start, -PAGE_ROWS)
        for row in reversed(store.events(meta.name, max(meta.start, until - PAGE_ROWS), until))
    )
    return list(islice((each for each in map(event_from, rows) if each.event.in_graph), RECENT_EVENTS))


def _words_of(logged: LoggedEvent) -> set[str]:
    return words_in(logged.event.model_dump(exclude={"space", "type", "id"}))


def words_in(value: object) -> set[str]:
    """The words in the strings of a JSON value, without function words."""
    return {word for text in _strings(value) for word in verbatim_words(text)} - FUNCTION_WORDS


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)
