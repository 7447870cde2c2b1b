"""A space's events, searchable."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from functools import partial

from nucleate.graph.head import Head
from nucleate.graph.log import LoggedEvent
from nucleate.graph.recall import tuning
from nucleate.graph.search import ANYWHERE, Document, TextIndex, Where
from nucleate.graph.upkeep.threads import thread_name
from nucleate.graph.zones import zone_or_offset
from nucleate.language.encoder import Encoder
from nucleate.language.secrets import find_secrets

KEPT_CHARACTERS = 1000
DOCUMENT_BYTES = 400


class Transcript:
    def __init__(self, encoder: Encoder, head: Head) -> None:
        self.index = TextIndex(encoder)
        self._generation, self._zone = head.generation, head.timezone
        self.through = head.start
        self.documents: dict[str, Document] = {}
        self.clipped: dict[str, int] = {}
        """The positions of the events whose text is longer than what is kept."""

        self.masked: dict[str, int] = {}
        """The positions of the events that hold secrets."""

        self.latest: dict[str, deque[str]] = defaultdict(partial(deque, maxlen=tuning.HINT_TURNS))
        self._characters = 0

    def holds_for(self, head: Head) -> bool:
        """Only a refold changes what is on the log, and only the space's zone how its times read."""
        return (head.generation, head.timezone) == (self._generation, self._zone)

    def add(self, events: Iterable[LoggedEvent]) -> None:
        self.index.add(self._kept(events))

    def _kept(self, events: Iterable[LoggedEvent]) -> Iterator[Document]:
        """Keep the masked start of each event, and give the whole, so that a secret too can be found."""
        for logged in events:
            event, self.through = logged.event, logged.position
            if not event.in_graph:
                continue
            speaker, thread = vars(event).get("speaker"), thread_name(event)
            at = logged.at.astimezone(zone_or_offset(event.timezone or self._zone, logged.at))
            document = Document(logged.id, event.wording, at, speaker, thread, event.type, tuple(event.tags))
            if logged.is_masked:
                self.masked[logged.id] = logged.position
            yield document._replace(text=self._with_secrets(logged, thread)) if logged.is_masked else document
            if len(document.text) > KEPT_CHARACTERS:
                self.clipped[logged.id] = logged.position
                document = document._replace(text=document.text[:KEPT_CHARACTERS])
            self.documents[logged.id] = document
            self.latest[thread].append(logged.id)
            self._characters += len(document.text)

    def _with_secrets(self, logged: LoggedEvent, thread: str) -> str:
        """A secret is found by its kind too, and a bare answer by the turns that asked for it."""
        whole = logged.whole.wording
        kinds = " ".join(sorted({each.kind for each in find_secrets(whole)}))
        return f"{whole} {kinds or self.hint(thread)}"

    def is_record(self, event_id: str) -> bool:
        return self.documents[event_id].kind not in ("chat", "calendar", "activity", "correct")

    def hint(self, thread: str | None) -> str:
        """The last few turns of a thread."""
        return (
            ""
            if thread is None
            else " ".join(self.documents[each].text for each in self.latest.get(thread, ()))
        )

    def fits(self, event_id: str, where: Where) -> bool:
        if (said := self.documents.get(event_id)) is None:
            return False
        if where == ANYWHERE:
            return True
        during = (where.since is None or where.since <= said.at) and (
            where.until is None or said.at < where.until
        )
        by = where.speaker is None or where.speaker.casefold() == (said.speaker or "").casefold()
        labelled = said.kind in (where.kinds or [said.kind]) and set(where.tags) <= set(said.tags)
        return during and by and labelled and where.thread in (None, said.thread)

    @property
    def nbytes(self) -> int:
        """An estimate."""
        return self.index.nbytes + DOCUMENT_BYTES * len(self.documents) + self._characters
