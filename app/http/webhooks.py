"""Posting signals to the operator's addresses, signed as the Standard Webhooks specification says."""

import asyncio
import base64
import hmac
import json
import logging
import time
from contextlib import suppress
from functools import partial

import httpx

from nucleate.graph.ids import hash_of
from nucleate.http.metrics import WEBHOOKS_FAILING
from nucleate.service.pools import Pool, Seat
from nucleate.service.service import Service
from nucleate.service.trouble import Trouble
from nucleate.settings import Webhook
from nucleate.streams.backup.reserving import replayed_through

log = logging.getLogger(__name__)

POLL_SECONDS = 0.25
ANSWER_SECONDS = 10
FIRST_RETRY_SECONDS = 1.0
LONGEST_RETRY_SECONDS = 300
PAGE_SIGNALS = 50
REFUSALS = {400, 413, 415, 422}
"""These find fault with one signal, which would otherwise hold up its space for ever."""


async def deliver_webhooks(service: Service) -> None:
    hooks = service.settings.webhook
    await asyncio.gather(*(Courier(hook, service.pool("webhook")).run() for hook in hooks))


def signature(secret: str, signal_id: str, stamp: int, body: bytes) -> str:
    key = secret.encode()
    if secret.startswith("whsec_"):
        with suppress(ValueError):
            key = base64.b64decode(secret.removeprefix("whsec_") + "==")
    digest = hmac.digest(key, f"{signal_id}.{stamp}.".encode() + body, "sha256")
    return f"v1,{base64.b64encode(digest).decode()}"


class Courier:
    """One address. Its place in each space is a fact in the store, so a restart loses nothing."""

    def __init__(self, hook: Webhook, pool: Pool) -> None:
        self._hook, self._pool, self._url = hook, pool, hook.url.get_secret_value()
        self._fact = f"webhook:{hash_of(str(self._url), *sorted(hook.spaces), *sorted(hook.types))}"
        self._places: dict[str, int] = {}
        self._retries: dict[str, tuple[float, float]] = {}
        """For a space that failed, when to try again and how long the wait was."""

        self._failing = False

    async def run(self) -> None:
        trouble = Trouble("Reading signals for a webhook")
        async with httpx.AsyncClient(timeout=ANSWER_SECONDS) as http:
            while True:
                moved = False
                async with trouble:
                    for space, seq in (await self._pool.run(self._behind)).items():
                        if time.monotonic() >= self._retries.get(space, (0, 0))[0]:
                            moved |= await self._deliver(http, space, seq)
                await asyncio.sleep(0 if moved else POLL_SECONDS)

    def _behind(self, seat: Seat) -> dict[str, int]:
        """A new webhook starts from now, and a new space from its first signal."""
        store = seat.backend.store
        heads = store.heads(self._hook.spaces or None)
        if not self._places and store.fact(self._fact) is None:
            with store.taking_turn():
                for head in heads:
                    store.record(self._fact_of(head.name), str(head.seq))
                store.record(self._fact, "begun")
        for head in heads:
            if head.name not in self._places:
                self._places[head.name] = int(store.fact(self._fact_of(head.name)) or 0)
        return {head.name: head.seq for head in heads if head.seq > self._places[head.name]}

    async def _deliver(self, http: httpx.AsyncClient, space: str, seq: int) -> bool:
        """One page, in order. It is read again for each try, so forgotten words are not sent later."""
        place = before = self._places[space]
        rows = await self._pool.run(lambda seat: seat.backend.store.signals(space, before, PAGE_SIGNALS))
        replayed = await self._pool.run(lambda seat: replayed_through(seat.backend.store, space))
        for row in rows:
            stale = row.type == "intent.nudge" and row.seq <= replayed
            wanted = not stale and (not self._hook.types or row.type in self._hook.types)
            if wanted and not await self._posted(http, row.body.encode()):
                wait = min(
                    LONGEST_RETRY_SECONDS, 2 * self._retries.get(space, (0, 0))[1] or FIRST_RETRY_SECONDS
                )
                self._retries[space] = time.monotonic() + wait, wait
                break
            place = row.seq
            self._retries.pop(space, None)
        self._places[space] = place = place if rows else seq
        if place > before:
            await self._pool.run(partial(self._record, space=space, place=place))
        return place > before

    async def _posted(self, http: httpx.AsyncClient, body: bytes) -> bool:
        signal_id, stamp = json.loads(body)["id"], int(time.time())
        headers = {
            "Content-Type": "application/json",
            "webhook-id": signal_id,
            "webhook-timestamp": str(stamp),
            "webhook-signature": signature(self._hook.secret.get_secret_value(), signal_id, stamp, body),
        }
        try:
            # The answer's body is not read, so its size does not matter.
            async with (
                asyncio.timeout(ANSWER_SECONDS),
                http.stream("POST", str(self._url), content=body, headers=headers) as answer,
            ):
                outcome, done = str(answer.status_code), answer.is_success or answer.status_code in REFUSALS
                if answer.status_code in REFUSALS:
                    log.warning(
                        "The webhook at %s refused the signal %s: %s.", self._url.host, signal_id, outcome
                    )
        except (httpx.HTTPError, TimeoutError) as error:
            outcome, done = type(error).__name__, False
        if not (done or self._failing):
            log.warning("The webhook at %s failed (%s), and will be tried again.", self._url.host, outcome)
        WEBHOOKS_FAILING.inc((not done) - self._failing)
        self._failing = not done
        return done

    def _record(self, seat: Seat, space: str, place: int) -> None:
        seat.backend.store.record(self._fact_of(space), str(place), replace=True)

    def _fact_of(self, space: str) -> str:
        return f"{self._fact}:{hash_of(space)}"
