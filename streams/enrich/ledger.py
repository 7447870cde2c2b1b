"""What has been asked of the model. It is kept in the store, so all processes share one budget and pause."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from pydantic import BaseModel

from nucleate.graph.core.clock import DAY
from nucleate.graph.store.base import Store
from nucleate.schemas import Usage
from nucleate.schemas.backoff import Backoff

KEY = "language_model"
DAYS_KEPT = 31
BACKOFF = Backoff(first_seconds=5, longest_seconds=600)
TOLERATED_NONSENSE = 3


class Ledger(BaseModel):
    """Times are seconds since 1970. It holds no text, and no space's name."""

    days: list[Usage] = []
    trouble: str = ""
    failures: int = 0
    """In a row."""

    retry_at: float = 0
    """As the endpoint asked."""

    rests_until: float = 0
    """Enrichment backs off by itself too. A question, which someone waits for, does not."""

    claims: dict[str, float] = {}
    """Until when each job is some consumer's."""

    def today(self, budget: int) -> Usage:
        day = datetime.fromtimestamp(time.time(), UTC).date()
        if not self.days or self.days[-1].day < day:
            self.days = [*self.days, Usage(day=day, budget=budget)][-DAYS_KEPT:]
        self.days[-1].budget = budget
        return self.days[-1]

    def succeeded(self) -> None:
        self.trouble, self.failures, self.rests_until = "", 0, 0

    def failed(self, why: str, retry_after: float | None, *, nonsense: bool) -> None:
        self.trouble, self.failures = why, self.failures + 1
        if retry_after is not None and retry_after > 0:
            self.retry_at = time.time() + retry_after
        elif not nonsense or self.failures >= TOLERATED_NONSENSE:
            self.rests_until = time.time() + BACKOFF.delay(self.failures)


def midnight() -> float:
    return (time.time() // DAY + 1) * DAY


def read_ledger(store: Store) -> Ledger:
    return Ledger.model_validate_json(store.fact(KEY) or "{}")


@contextmanager
def writing_ledger(store: Store) -> Iterator[Ledger]:
    with store.write_lock():
        ledger = read_ledger(store)
        yield ledger
        ledger.claims = {job: until for job, until in ledger.claims.items() if until > time.time()}
        store.record(KEY, ledger.model_dump_json(), replace=True)
