"""The keys that this server honours."""

import asyncio
from contextlib import suppress

from nucleate.schemas.backoff import RetryGuard
from nucleate.schemas.contract import NucleateError
from nucleate.service import keys
from nucleate.service.keys import Key
from nucleate.service.pools import PooledConnection
from nucleate.service.service import Service

LOOKUP_SECONDS = 1


class Keyring:
    """A copy of the store's, so that a check costs no query and outlasts an outage."""

    def __init__(self, service: Service) -> None:
        self._pool = service.pool("keys")
        configured = service.settings.server_key
        own = (
            [Key(digest=keys.digest_of(configured.get_secret_value()), name="server_key")]
            if configured
            else []
        )
        self._own = self._keys = {key.digest: key for key in own}
        self._changed: str | None = None

    @property
    def required(self) -> bool:
        """Revoked keys count, or revoking the last would open the server to all."""
        return bool(self._keys)

    def honours(self, key: Key) -> bool:
        """Whether a caller who was let in earlier still would be."""
        return not self.required or (key.digest in self._keys and not self._keys[key.digest].revoked)

    async def find(self, secret: str) -> Key | None:
        digest = keys.digest_of(secret)
        if digest not in self._keys:
            with suppress(NucleateError, TimeoutError):
                await asyncio.wait_for(self.refresh(), LOOKUP_SECONDS)
        key = self._keys.get(digest)
        return None if key is None or key.revoked else key

    async def refresh(self) -> None:
        await self._pool.run(self._read)

    def _read(self, connection: PooledConnection) -> None:
        if (changed := connection.backend.store.fact(keys.CHANGED)) != self._changed and changed:
            self._keys = {key.digest: key for key in keys.listed(connection.backend.store)} | self._own
            self._changed = changed

    async def keep_current(self, _: Service) -> None:
        guard = RetryGuard("Reading the keys")
        while True:
            await asyncio.sleep(keys.REFRESH_SECONDS)
            async with guard:
                await self.refresh()
