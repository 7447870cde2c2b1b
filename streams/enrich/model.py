"""Calling the model within its daily budget and its backoff.

Both are kept in a ledger in the store, so all processes share them.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from typing import Protocol, TypeVar

from pydantic import BaseModel

from nucleate.graph.core.clock import DAY
from nucleate.graph.store.base import Store
from nucleate.schemas import Usage
from nucleate.schemas.backoff import Backoff
from nucleate.streams.enrich.endpoint import BadReplyError, Endpoint, ModelError, UnavailableError
from nucleate.streams.enrich.prompts import Request

LEDGER_FACT = "language_model"
DAYS_KEPT = 31
BACKOFF = Backoff(first_seconds=5, longest_seconds=600)
TOLERATED_BAD_REPLIES = 3

T = TypeVar("T")

BYTES_A_TOKEN = 3
ENRICHING_SHARE = 0.9
"""The share of the budget that enrichment may spend. The rest is kept for questions."""


class Ledger(BaseModel):
    """Times are seconds since 1970. It holds no text, and no space's name."""

    days: list[Usage] = []
    trouble: str = ""
    """The last failure, until a request succeeds."""

    failures: int = 0
    """How many requests in a row have failed."""

    retry_at: float = 0
    """No request is made before this, as the endpoint's Retry-After asked."""

    rests_until: float = 0
    """The end of enrichment's own backoff. A question, which someone waits for, ignores it."""

    claims: dict[str, float] = {}
    """For each job that a consumer has claimed, when the claim expires."""

    def open_today(self, budget: int) -> Usage:
        """Add today's entry if it is missing, set its budget, and return it for the caller to update."""
        day = datetime.fromtimestamp(time.time(), UTC).date()
        if not self.days or self.days[-1].day < day:
            self.days = [*self.days, Usage(day=day, budget=budget)][-DAYS_KEPT:]
        self.days[-1].budget = budget
        return self.days[-1]

    def succeeded(self) -> None:
        self.trouble, self.failures, self.rests_until = "", 0, 0

    def failed(self, why: str, retry_after: float | None, *, bad_reply: bool) -> None:
        self.trouble, self.failures = why, self.failures + 1
        if retry_after is not None and retry_after > 0:
            self.retry_at = time.time() + retry_after
        elif not bad_reply or self.failures >= TOLERATED_BAD_REPLIES:
            self.rests_until = time.time() + BACKOFF.delay(self.failures)


def _midnight() -> float:
    return (time.time() // DAY + 1) * DAY


def read_ledger(store: Store) -> Ledger:
    return Ledger.model_validate_json(store.fact(LEDGER_FACT) or "{}")


@contextmanager
def editing_ledger(store: Store) -> Iterator[Ledger]:
    with store.write_lock():
        ledger = read_ledger(store)
        yield ledger
        ledger.claims = {job: until for job, until in ledger.claims.items() if until > time.time()}
        store.record(LEDGER_FACT, ledger.model_dump_json(), replace=True)


class HasStore(Protocol):
    @property
    def store(self) -> Store: ...


StoreLock = Callable[[], AbstractContextManager[HasStore]]
"""Gives the calling thread sole use of the store during a block."""


class PausedError(ModelError):
    """No request was made, because of the budget or a backoff."""

    def __init__(self, why: str, until: float) -> None:
        self.why, self.until = why, datetime.fromtimestamp(until, UTC)
        super().__init__(f"{why} Requests resume at {self.until:%Y-%m-%d %H:%M:%S} UTC.")


class Model:
    """The store is locked before and after a request, never during one, so nothing waits for the model."""

    def __init__(self, endpoint: Endpoint, daily_tokens: int) -> None:
        self.endpoint, self.daily_tokens = endpoint, daily_tokens

    def reply(self, lock: StoreLock, request: Request, read: Callable[[str], T], *, urgent: bool) -> T:
        """The most that it can cost is reserved first, so a crash or a second process cannot overspend."""
        asked = sum(len(each["content"].encode()) for each in request.messages) // BYTES_A_TOKEN
        reserved = asked + self.endpoint.reply_tokens
        with lock() as locked:
            self._reserve(locked.store, reserved, urgent=urgent)
        cost, failure = asked, None
        try:
            completion = self.endpoint.complete(request)
            cost = completion.tokens or asked + len(completion.text) // BYTES_A_TOKEN
            return read(completion.text)
        except ModelError as error:
            failure = error
            cost = 0 if isinstance(error, UnavailableError) and not error.spent else cost
            raise
        finally:
            with lock() as locked:
                self._record_outcome(locked.store, cost - reserved, failure)

    def _reserve(self, store: Store, tokens: int, *, urgent: bool) -> None:
        with editing_ledger(store) as ledger:
            today = ledger.open_today(self.daily_tokens)
            if (until := max(ledger.retry_at, 0 if urgent else ledger.rests_until)) > time.time():
                raise PausedError(ledger.trouble, until)
            if today.tokens + tokens > self.daily_tokens * (1 if urgent else ENRICHING_SHARE):
                raise PausedError("The daily budget, NUCLEATE_LLM_DAILY_TOKENS, is spent.", _midnight())
            today.tokens, today.requests = today.tokens + tokens, today.requests + 1

    def _record_outcome(self, store: Store, more: int, failure: ModelError | None) -> None:
        with editing_ledger(store) as ledger:
            today = ledger.open_today(self.daily_tokens)
            today.tokens, today.failures = max(0, today.tokens + more), today.failures + bool(failure)
            if failure:
                wait = failure.retry_after if isinstance(failure, UnavailableError) else None
                ledger.failed(str(failure), wait, bad_reply=isinstance(failure, BadReplyError))
            else:
                ledger.succeeded()


def last_failure(store: Store) -> tuple[str, datetime | None]:
    """The last failure, and the end of the pause that followed it."""
    ledger = read_ledger(store)
    until = max(ledger.retry_at, ledger.rests_until)
    return ledger.trouble, datetime.fromtimestamp(until, UTC) if until > time.time() else None
