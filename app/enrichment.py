"""The optional language model, as the operations use it.

A request is slow, so a method that makes one takes `lock`, and locks the store only between requests.
"""

from collections.abc import Callable, Sequence
from itertools import islice

from nucleate.graph.store.base import Store
from nucleate.schemas import Answer, Enrichment, Hit, Profile, Usage
from nucleate.settings import SettingsError
from nucleate.streams.enrich.answering import answer
from nucleate.streams.enrich.consumer import Consumer, Publish
from nucleate.streams.enrich.endpoint import UnavailableError
from nucleate.streams.enrich.model import PausedError, StoreLock, last_failure, read_ledger
from nucleate.streams.enrich.queue import EnrichmentQueue


class EnrichmentService:
    def __init__(self, store: Store, queue: EnrichmentQueue, consumer: Consumer | None) -> None:
        self._store, self.queue, self._consumer = store, queue, consumer

    def answer(
        self, question: str, search: Callable[[str], list[Hit]], lock: StoreLock, profile: Profile
    ) -> Answer:
        return answer(question, search, self._consumer.model if self._consumer else None, lock, profile)

    def annotate(
        self, spaces: Callable[[], Sequence[str]], publish: Publish, lock: StoreLock, limit: int | None
    ) -> dict[str, object]:
        """Make at most `limit` requests, and return the fields of `Enrichment` that say how they went."""
        if self._consumer is None:
            raise SettingsError("No language model is set. Set NUCLEATE_LLM_URL and NUCLEATE_LLM_MODEL.")
        written = 0
        try:
            for done in islice(self._consumer.annotate(lock, spaces(), publish), limit):
                written += done
        except PausedError as pause:
            return {"written": written, "trouble": pause.why, "resumes_at": pause.until}
        except UnavailableError:
            pass  # the ledger has the failure, and `status` reports it
        return {"written": written}

    def status(self, pending: int, undescribed: int) -> Enrichment:
        model = self._consumer.model.endpoint.model if self._consumer else None
        why, until = last_failure(self._store)
        return Enrichment(
            model=model, pending=pending, undescribed=undescribed, trouble=why, resumes_at=until
        )

    def usage(self) -> list[Usage]:
        return read_ledger(self._store).days
