"""What a model has yet to read. The log is the only record of progress: each job leaves an annotation."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from nucleate.graph.concepts.cluster import Cluster
from nucleate.graph.core.clock import zone_or_offset
from nucleate.graph.core.derived import DerivedNode
from nucleate.graph.core.ids import hash_of
from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.core.preferences import profile_of
from nucleate.graph.core.readings import own_reading_in, without_quotes
from nucleate.graph.core.space import Space
from nucleate.graph.core.speakers import role_of
from nucleate.graph.episodes.nodes import Summarised, thread_name
from nucleate.graph.facts.nodes import CORRECTIONS
from nucleate.graph.store.base import Store
from nucleate.language.embedding.encoder import Encoder
from nucleate.language.embedding.word_bags import content_words
from nucleate.language.text import split_words
from nucleate.schemas import Activity, Chat
from nucleate.streams.core.cache import LruCache, SpaceCache
from nucleate.streams.core.codec import event_from
from nucleate.streams.core.pages import events_between
from nucleate.streams.enrich import prompts, replies

SHOWN_EVENTS = 8
PROGRESS_BYTES, JOB_BYTES = 1000, 200
READ, DESCRIBED = "annotation:read:", "annotation:described:"


class Job(NamedTuple):
    request: prompts.Request
    read: Callable[[str], dict[str, object]]
    fields: dict[str, object]
    """The annotation's fields, apart from those that are read from the reply."""


@dataclass
class EnrichmentProgress:
    generation: int
    through: int
    unread: dict[str, int] = field(default_factory=dict)
    """Positions, oldest first, by the id of the annotation that each waits for."""

    described: set[str] = field(default_factory=set)
    corrected: set[str] = field(default_factory=set)

    @property
    def nbytes(self) -> int:
        return PROGRESS_BYTES + JOB_BYTES * (len(self.unread) + len(self.described) + len(self.corrected))


class EnrichmentQueue:
    def __init__(self, store: Store, cache: SpaceCache, encoder: Callable[[], Encoder]) -> None:
        self._store, self._cache, self._encoder = store, cache, encoder
        self._progress = LruCache[EnrichmentProgress](cache.budget)
        self._counted: dict[str, tuple[int, tuple[int, int]]] = {}
        """With the version that they were counted at, so that a quiet space is not loaded again."""

    def counts(self, name: str) -> tuple[int, int]:
        """How many messages are unread, and how many nodes lack a description."""
        if not (metas := self._store.metas([name])):
            return 0, 0
        if self._counted.get(name, (None,))[0] != metas[0].version:
            space, progress = self._current(name)
            counts = len(progress.unread), len(_undescribed(space, progress))
            self._counted[name] = space.meta.version, counts
        return self._counted[name][1]

    def waiting(self, name: str) -> list[tuple[str, Callable[[], Job | None]]]:
        """Each job's id, and how to make it when its turn comes. The latest messages come first."""
        if not any(self.counts(name)):
            return []
        space, progress = self._current(name)
        messages = [(job, partial(self._extraction_job, name, job)) for job in reversed(progress.unread)]
        nodes = _undescribed(space, progress)
        return [
            *messages,
            *((job, partial(self._description_job, name, job, node.id)) for job, node in nodes),
        ]

    def _current(self, name: str) -> tuple[Space, EnrichmentProgress]:
        space = self._cache.current(name, self._encoder() if name in self._progress else None)
        meta, progress = space.meta, self._progress.get(name)
        if progress is None or progress.generation != meta.generation:
            progress = EnrichmentProgress(meta.generation, meta.start)
        for row in events_between(self._store, name, progress.through, meta.folded):
            # By the id alone, so that an annotation that the owner has forgotten is not made again.
            if row.event_id.startswith(DESCRIBED):
                progress.described.add(row.event_id)
            elif row.event_id.startswith(READ):
                progress.unread.pop(row.event_id, None)
            elif row.text and _is_worth_reading(space, event_from(row)):
                progress.unread[READ + hash_of(row.event_id)] = row.position
            progress.through = row.position
        for event_id in space.index(CORRECTIONS).by_key.keys() - progress.corrected:
            progress.corrected.add(event_id)
            progress.unread.pop(READ + hash_of(event_id), None)
        if meta.position:
            self._progress.put(name, progress, progress.nbytes)
        return space, progress

    def _extraction_job(self, name: str, job: str) -> Job | None:
        space, progress = self._current(name)
        rows = self._store.events_at(name, [progress.unread[job]]) if job in progress.unread else []
        if not rows or rows[0].forgotten:
            return None
        logged = space.masked(event_from(rows[0]))
        event, speaker = logged.event, getattr(logged.event, "speaker", None)
        at = logged.at.astimezone(zone_or_offset(event.timezone or space.meta.timezone, logged.at))
        text = _own_text(space, logged)
        return Job(
            prompts.extraction_request(profile_of(space), text, speaker, at),
            partial(replies.parse_findings, text=text, speaker=speaker, at=at),
            {"id": job, "generation": progress.generation, "evidence": [logged.id]}
            | {"at": logged.at, "timezone": event.timezone, "thread": thread_name(event) or None}
            | {"speaker": speaker, "role": role_of(event, space) if isinstance(event, Chat) else "user"},
        )

    def _description_job(self, name: str, job: str, node_id: str) -> Job | None:
        space, progress = self._current(name)
        node = space.nodes.get(node_id)
        if (
            not isinstance(node, DerivedNode)
            or job in progress.described
            or job != _description_id(node, progress)
        ):
            return None
        shown, cited = _shown(node, progress), self._store.evidence(name, [node.id]).get(node.id, [])
        rows = self._store.events_at(name, {position for position, each in cited if each in shown})
        if not (events := [space.masked(event_from(row)) for row in rows if not row.forgotten]):
            progress.described.add(job)
            return None
        return Job(
            prompts.description_request(profile_of(space), events),
            replies.parse_description,
            {"id": job, "generation": progress.generation, "node": node.id}
            | {"evidence": [each.id for each in events]},
        )


def _is_worth_reading(space: Space, logged: LoggedEvent) -> bool:
    """An assistant only repeats what it was told, and small talk states nothing."""
    event = logged.event
    said = isinstance(event, Activity) or (isinstance(event, Chat) and role_of(event, space) != "assistant")
    return said and bool(content_words(split_words(_own_text(space, logged))))


def _own_text(space: Space, logged: LoggedEvent) -> str:
    """The model is not shown quotes, and a finding is kept only if what it was shown supports it."""
    opening = logged.event.wording[: prompts.MESSAGE_CHARACTERS]
    return without_quotes(opening, own_reading_in(space, logged).quotes)


def _shown(node: DerivedNode, progress: EnrichmentProgress) -> list[str]:
    return [each for each in node.evidence if each not in progress.corrected][-SHOWN_EVENTS:]


def _description_id(node: DerivedNode, progress: EnrichmentProgress) -> str:
    return DESCRIBED + hash_of(node.id, *_shown(node, progress))


def _undescribed(space: Space, progress: EnrichmentProgress) -> list[tuple[str, DerivedNode]]:
    nodes = sorted(_needing_description(space), key=lambda node: (node.last_at, node.id), reverse=True)
    jobs = [(_description_id(node, progress), node) for node in nodes if _shown(node, progress)]
    return [(job, node) for job, node in jobs if job not in progress.described]


def _needing_description(space: Space) -> Iterator[DerivedNode]:
    """A concept is named again once none of what it was named for is among its latest evidence."""
    yield from (node for node in space.every(Summarised) if not node.abstract)
    for node in space.every(Cluster):
        if node.status == "active" and not node.named and set(node.read_from).isdisjoint(node.evidence):
            yield node
