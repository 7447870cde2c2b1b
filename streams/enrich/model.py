"""The model within its budget and its pauses."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from typing import Protocol, TypeVar

from nucleate.graph.store.base import Store
from nucleate.streams.enrich.endpoint import Endpoint, ModelError, NonsenseError, UnavailableError
from nucleate.streams.enrich.ledger import midnight, read_ledger, writing_ledger
from nucleate.streams.enrich.prompts import Request

T = TypeVar("T")


class HasStore(Protocol):
    @property
    def store(self) -> Store: ...


Hold = Callable[[], AbstractContextManager[HasStore]]
"""Gives a thread the store to itself for a block."""

BYTES_A_TOKEN = 3
ENRICHING_SHARE = 0.9
"""Of the budget. The rest is kept for questions."""


class NotNowError(ModelError):
    """No request was made."""

    def __init__(self, why: str, until: float) -> None:
        self.why, self.until = why, datetime.fromtimestamp(until, UTC)
        super().__init__(f"{why} Requests resume at {self.until:%Y-%m-%d %H:%M:%S} UTC.")


class Model:
    """The store is held only around a request and never during one, so nothing waits for the model."""

    def __init__(self, endpoint: Endpoint, daily_tokens: int) -> None:
        self.endpoint, self.daily_tokens = endpoint, daily_tokens

    def reply(self, hold: Hold, request: Request, read: Callable[[str], T], *, urgent: bool) -> T:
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
                raise NotNowError(ledger.trouble, until)
            if today.tokens + tokens > self.daily_tokens * (1 if urgent else ENRICHING_SHARE):
                raise NotNowError("The daily budget, NUCLEATE_LLM_DAILY_TOKENS, is spent.", midnight())
            today.tokens, today.requests = today.tokens + tokens, today.requests + 1

    def _settle(self, store: Store, more: int, failure: ModelError | None) -> None:
        with writing_ledger(store) as ledger:
            today = ledger.today(self.daily_tokens)
            today.tokens, today.failures = max(0, today.tokens + more), today.failures + bool(failure)
            if failure:
                wait = failure.retry_after if isinstance(failure, UnavailableError) else None
                ledger.failed(str(failure), wait, nonsense=isinstance(failure, NonsenseError))
            else:
                ledger.succeeded()


def trouble_in(store: Store) -> tuple[str, datetime | None]:
    """The last failure, and the end of the pause that followed it."""
    ledger = read_ledger(store)
    until = max(ledger.retry_at, ledger.rests_until)
    return ledger.trouble, datetime.fromtimestamp(until, UTC) if until > time.time() else None
