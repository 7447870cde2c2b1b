"""One pass over the pending jobs: each is a request, and each good reply an `annotation` event."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, zip_longest

from nucleate.graph.core.clock import DAY
from nucleate.graph.core.ids import hash_of
from nucleate.schemas.backoff import Backoff
from nucleate.streams.enrich.endpoint import BadReplyError
from nucleate.streams.enrich.model import Model, StoreLock, editing_ledger
from nucleate.streams.enrich.queue import EnrichmentQueue, Job

CLAIM_MARGIN_SECONDS = 30
SET_ASIDE_BACKOFF = Backoff(first_seconds=40, longest_seconds=DAY)

Publish = Callable[[str, dict[str, object]], bool]


class Consumer:
    """A job that gets a bad reply stays pending, and is set aside so that it holds up no other."""

    def __init__(self, model: Model, queue: EnrichmentQueue, *, intents: bool) -> None:
        self.model, self._queue = model, queue
        self._fixed_fields: dict[str, object] = {"model": model.endpoint.model}
        if not intents:
            self._fixed_fields["intents"] = []
        self._set_aside: dict[str, tuple[int, float]] = {}

    def annotate(self, lock: StoreLock, spaces: Sequence[str], publish: Publish) -> Iterator[bool]:
        """For each request, whether it led to an annotation. Spaces take turns.

        It raises a `ModelError` when the endpoint or the budget allows no more for now.
        """
        queues = []
        for space in spaces:
            with lock():
                queues.append([(space, *each) for each in self._queue.waiting(space)])
        for space, job_id, make in filter(None, chain.from_iterable(zip_longest(*queues))):
            key = hash_of(space, job_id)
            if self._set_aside.get(key, (0, 0.0))[1] > time.time() or not self._claim(lock, key):
                continue
            try:
                with lock():
                    job = make()
                written = job and self._run_job(lock, key, job, space, publish)
            finally:
                with lock() as locked, editing_ledger(locked.store) as ledger:
                    ledger.claims.pop(key, None)
            if job:
                yield bool(written)

    def _claim(self, lock: StoreLock, key: str) -> bool:
        with lock() as locked, editing_ledger(locked.store) as ledger:
            if ledger.claims.get(key, 0) > time.time():
                return False
            ledger.claims[key] = time.time() + self.model.endpoint.timeout_seconds + CLAIM_MARGIN_SECONDS
            return True

    def _run_job(self, lock: StoreLock, key: str, job: Job, space: str, publish: Publish) -> bool:
        failures, _ = self._set_aside.get(key, (0, 0.0))
        try:
            found = self.model.reply(lock, job.request, job.read, urgent=False)
        except BadReplyError:
            found = None
        if found is not None and publish(space, job.fields | found | self._fixed_fields):
            self._set_aside.pop(key, None)
            return True
        self._set_aside[key] = failures + 1, time.time() + SET_ASIDE_BACKOFF.delay(failures + 1)
        return False
