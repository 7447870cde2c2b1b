"""Posting signals to the operator's addresses, signed as the Standard Webhooks specification says."""

import asyncio
import json
import logging
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

import httpx
import standardwebhooks
from standardwebhooks.webhooks import EmptyWebhookSecretError

from nucleate.graph.core.ids import hash_of
from nucleate.http.metrics import WEBHOOK_REFUSALS, WEBHOOKS_FAILING
from nucleate.integrations.delivery import Delivery, DeliveryResult, Send
from nucleate.schemas.backoff import RetryGuard
from nucleate.service.pools import Pool, PooledConnection
from nucleate.service.service import Service
from nucleate.settings import Webhook

log = logging.getLogger(__name__)

POLL_SECONDS = 0.25
ANSWER_SECONDS = 10
FIRST_RETRY_SECONDS = 1.0
SECRET_PREFIX = "whsec_"
OUTCOMES: dict[int, DeliveryResult] = {
    400: "refused",
    409: "refused",
    413: "refused",
    415: "refused",
    422: "refused",
    500: "crashed",
}
"""The statuses that one signal can cause. Any other failure would meet the next signal too."""


async def deliver_webhooks(service: Service) -> None:
    hooks = service.settings.webhook
    await asyncio.gather(*(WebhookSender(hook, service.pool("webhook")).run() for hook in hooks))


def signers_for(secret: str) -> list[standardwebhooks.Webhook]:
    """Without the prefix, a receiver may take a secret as base64 or as plain text, so both ways sign."""
    signers = []
    with suppress(ValueError, EmptyWebhookSecretError):
        signers.append(standardwebhooks.Webhook(secret))
    if not (signers and secret.startswith(SECRET_PREFIX)):
        signers.append(standardwebhooks.Webhook(secret.encode()))
    return signers


class WebhookSender:
    """One address."""

    def __init__(self, hook: Webhook, pool: Pool) -> None:
        self._pool, self._url = pool, hook.url.get_secret_value()
        self._signers = signers_for(hook.secret.get_secret_value())
        name = f"webhook:{hash_of(str(self._url), *sorted(hook.spaces), *sorted(hook.types))}"
        self._delivery = Delivery(
            name, hook.spaces, hook.types, self._warn, first_retry_seconds=FIRST_RETRY_SECONDS
        )
        self._counted_as_failing = False
        self._logged: set[str] = set()
        """The failures that were logged since the webhook last worked in every space."""

    async def run(self) -> None:
        guard, loop = RetryGuard("Reading signals for a webhook"), asyncio.get_running_loop()
        if len(self._signers) > 1:
            self._warn(
                f"Its secret lacks {SECRET_PREFIX}, so `webhook-signature` holds two signatures, with a "
                "space between them. The receiver must accept either."
            )
        async with httpx.AsyncClient(timeout=ANSWER_SECONDS) as http:

            def send(body: str) -> DeliveryResult:
                """Called in the pool's thread. The loop posts, since it can give up on a slow answer."""
                return asyncio.run_coroutine_threadsafe(self._post(http, body), loop).result()

            try:
                while True:
                    moved = False
                    async with guard:
                        for space, seq in (await self._pool.run(self._poll)).items():
                            moved |= await self._pool.run(partial(self._deliver, space, seq, send))
                            self._count(failing=self._delivery.failing)
                    await asyncio.sleep(0 if moved else POLL_SECONDS)
            finally:
                self._count(failing=False)

    def _poll(self, connection: PooledConnection) -> dict[str, int]:
        return self._delivery.poll(connection.backend.store)

    def _deliver(self, space: str, seq: int, send: Send, connection: PooledConnection) -> bool:
        return self._delivery.deliver(connection.backend.store, space, seq, send)

    async def _post(self, http: httpx.AsyncClient, body: str) -> DeliveryResult:
        signal_id, now = json.loads(body)["id"], datetime.now(UTC)
        headers = {
            "Content-Type": "application/json",
            "webhook-id": signal_id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": " ".join(signer.sign(signal_id, now, body) for signer in self._signers),
        }
        try:
            # The answer's body is not read, so its size does not matter.
            async with (
                asyncio.timeout(ANSWER_SECONDS),
                http.stream("POST", str(self._url), content=body.encode(), headers=headers) as answer,
            ):
                if answer.is_success:
                    return "accepted"
                WEBHOOK_REFUSALS.inc()
                failure, outcome = str(answer.status_code), OUTCOMES.get(answer.status_code, "unavailable")
        except (httpx.HTTPError, TimeoutError) as error:
            failure, outcome = type(error).__name__, "unavailable"
        if failure not in self._logged:
            self._logged.add(failure)
            self._warn(f"The signal {signal_id} failed ({failure}), and will be tried again.")
        return outcome

    def _count(self, *, failing: bool) -> None:
        WEBHOOKS_FAILING.inc(failing - self._counted_as_failing)
        self._counted_as_failing = failing
        if not failing:
            self._logged.clear()

    def _warn(self, text: str) -> None:
        log.warning("The webhook at %s: %s", self._url.host, text)
