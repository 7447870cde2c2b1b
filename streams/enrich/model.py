"""What has been asked of the model. It is kept in the store, so all processes share one budget and pause."""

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

KEY = "language_model"
DAYS_KEPT = 31
BACKOFF = Backoff(first_seconds=5, longest_seconds=600)
TOLERATED_BAD_REPLIES = 3

T = TypeVar("T")

BYTES_A_TOKEN = 3
ENRICHING_SHARE = 0.9
"""Of the budget. The rest is kept for questions."""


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
        elif not nonsense or self.failures >= TOLERATED_BAD_REPLIES:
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


class HasStore(Protocol):
    @property
    def store(self) -> Store: ...


StoreLock = Callable[[], AbstractContextManager[HasStore]]
"""Gives a thread the store to itself for a block."""


class PausedError(ModelError):
    """No request was made."""

    def __init__(self, why: str, until: float) -> None:
        self.why, self.until = why, datetime.fromtimestamp(until, UTC)
        super().__init__(f"{why} Requests resume at {self.until:%Y-%m-%d %H:%M:%S} UTC.")


class Model:
    """The store is held only around a request and never during one, so nothing waits for the model."""

    def __init__(self, endpoint: Endpoint, daily_tokens: int) -> None:
        self.endpoint, self.daily_tokens = endpoint, daily_tokens

    def reply(self, hold: StoreLock, request: Request, read: Callable[[str], T], *, urgent: bool) -> T:
        """The most that it can cost is booked first, so a crash or a second process cannot overspend."""
        asked = sum(len(each["content"].encode()) for each in request.messages) // BYTES_A_TOKEN
        booked = asked + self.endpoint.reply_tokens
        with hold() as held:
            self._book(held.store, booked, urgent=urgent)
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
            with hold() as held:
                self._settle(held.store, cost - booked, failure)

    def _book(self, store: Store, tokens: int, *, urgent: bool) -> None:
        with writing_ledger(store) as ledger:
            today = ledger.today(self.daily_tokens)
            if (until := max(ledger.retry_at, 0 if urgent else ledger.rests_until)) > time.time():
                raise PausedError(ledger.trouble, until)
            if today.tokens + tokens > self.daily_tokens * (1 if urgent else ENRICHING_SHARE):
                raise PausedError("The daily budget, NUCLEATE_LLM_DAILY_TOKENS, is spent.", midnight())
            today.tokens, today.requests = today.tokens + tokens, today.requests + 1

    def _settle(self, store: Store, more: int, failure: ModelError | None) -> None:
        with writing_ledger(store) as ledger:
            today = ledger.today(self.daily_tokens)
            today.tokens, today.failures = max(0, today.tokens + more), today.failures + bool(failure)
            if failure:
                wait = failure.retry_after if isinstance(failure, UnavailableError) else None
                ledger.failed(str(failure), wait, nonsense=isinstance(failure, BadReplyError))
            else:
                ledger.succeeded()


def last_failure(store: Store) -> tuple[str, datetime | None]:
    """The last failure, and the end of the pause that followed it."""
    ledger = read_ledger(store)
    until = max(ledger.retry_at, ledger.rests_until)
    return ledger.trouble, datetime.fromtimestamp(until, UTC) if until > time.time() else None
