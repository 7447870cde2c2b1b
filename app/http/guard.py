"""The checks that every request passes first: its host and origin, its key, its rate and its size."""

import asyncio
import time
from contextlib import suppress
from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import parse_qs, urlsplit

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nucleate.http.problems import ProblemError, response_to, try_later
from nucleate.schemas.backoff import RetryGuard
from nucleate.schemas.contract import NucleateError
from nucleate.service import keys
from nucleate.service.keys import OWNER, Key
from nucleate.service.pools import PooledConnection
from nucleate.service.service import Service
from nucleate.settings import Settings
from nucleate.streams.core.cache import MIB

GUARDED = ("/v1/", "/mcp", "/metrics")
PUBLIC = {"/v1/openapi.json", "/v1/asyncapi.json"}
PROBES = {"/healthz", "/readyz"}
CALENDAR = "/v1/calendar.ics"
RESTORE = "/v1/restore"
RESTORE_MIB = 2048
KEYED_RATE = 1000
"""Requests a second for each key, unless the settings say otherwise."""

HEADERS = [
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cross-origin-resource-policy", b"same-origin"),
]

LOOKUP_SECONDS = 1

CALLERS_KEPT = 10_000


class Keyring:
    """A copy of the store's keys, so that a check costs no query and outlasts an outage."""

    def __init__(self, service: Service) -> None:
        self._service, self._pool = service, service.pool("keys")
        configured = service.settings.server_key
        digests = [keys.digest_of(configured.get_secret_value())] if configured else []
        self._own = self._keys = {digest: Key(digest=digest, name="server_key") for digest in digests}
        self._changed: str | None = None

    @property
    def required(self) -> bool:
        """Whether callers need a key. Revoked keys count, or revoking the last would let everyone in."""
        return bool(self._keys)

    def still_admits(self, key: Key) -> bool:
        """Whether a stream that was opened with this key may go on. None may once the server is stopping."""
        is_live = key.digest in self._keys and not self._keys[key.digest].revoked
        return (is_live or not self.required) and not self._service.stopping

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

    async def keep_refreshing(self, _: Service) -> None:
        guard = RetryGuard("Reading the keys")
        while True:
            await asyncio.sleep(keys.REFRESH_SECONDS)
            async with guard:
                await self.refresh()


class RateLimiter:
    """A token bucket for each caller, which holds one second's requests."""

    def __init__(self) -> None:
        self._buckets: dict[str, tuple[float, float]] = {}

    def take(self, caller: str, a_second: int) -> bool:
        now = time.monotonic()
        left, then = self._buckets.pop(caller, (a_second, now))
        left = min(a_second, left + (now - then) * a_second)
        self._buckets[caller] = (left - 1 if left >= 1 else left, now)
        if len(self._buckets) > CALLERS_KEPT:
            del self._buckets[next(iter(self._buckets))]
        return left >= 1


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings, keyring: Keyring) -> None:
        self._app, self._settings, self._keyring = app, settings, keyring
        self._hosts = {"localhost", *(host.lower() for host in settings.hosts)}
        self._origins = origins_in(settings)
        self._rates = RateLimiter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *HEADERS]
            await send(message)

        path = scope["path"]
        headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
        try:
            if path not in PROBES:
                self._check_host_and_origin(headers)
            if path.startswith(GUARDED) and path not in PUBLIC:
                scope["key"] = await self._authenticate(scope, headers)
            receive = _limited(receive, headers, RESTORE_MIB if path == RESTORE else self._settings.body_mib)
        except ProblemError as problem:
            return await response_to(problem)(scope, receive, send_marked)
        return await self._app(scope, receive, send_marked)

    def _check_host_and_origin(self, headers: dict[bytes, str]) -> None:
        """Stop DNS rebinding: a page can point its own name at this machine, but not be an IP address."""
        host = headers.get(b"host", "").lower()
        name, is_address = _host_in(host)
        if not (is_address or name in self._hosts or "*" in self._hosts):
            raise ProblemError(421, f"This server is not {name!r}. Add the name to NUCLEATE_HOSTS.", "Host")
        origin = headers.get(b"origin", "").lower()
        if origin and origin not in (f"http://{host}", f"https://{host}", *self._origins):
            raise ProblemError(
                403, f"Pages of {origin!r} may not call. Add it to NUCLEATE_ORIGINS.", "Origin"
            )

    async def _authenticate(self, scope: Scope, headers: dict[bytes, str]) -> Key:
        scheme, _, secret = headers.get(b"authorization", "").partition(" ")
        secret = secret.strip() if scheme.lower() == "bearer" else ""
        if in_address := not secret and scope["path"] == CALENDAR:
            secret = parse_qs(scope["query_string"].decode("latin-1")).get("key", [""])[0]
        key = await self._keyring.find(secret) if secret else None
        if not self._keyring.required:
            key = OWNER
        rate = self._settings.rate_limit
        if rate is None:
            rate = 0 if key is OWNER else KEYED_RATE
        if rate and not self._rates.take(key.digest if key else (scope.get("client") or "?")[0], rate):
            raise try_later(429, f"That is over {rate:,} requests a second. Send events in batches.", 1)
        if key is None:
            cause = "That key is unknown or revoked." if secret else "Send `Authorization: Bearer KEY`."
            detail = f"{cause} `nucleate keys create` makes one."
            raise ProblemError(401, detail, "Authorization", {"WWW-Authenticate": "Bearer"})
        if in_address and key is not OWNER and key.allows("read"):
            raise ProblemError(403, "An address may hold only a key made with `--access calendar`.", "key")
        return key


def origins_in(settings: Settings) -> list[str]:
    return [origin.lower().rstrip("/") for origin in settings.origins]


@lru_cache(maxsize=64)
def _host_in(header: str) -> tuple[str, bool]:
    """The name, and whether it is an IP address."""
    name = header
    try:
        name = urlsplit(f"//{header}").hostname or ""
        ip_address(name)
    except ValueError:
        return name.rstrip("."), False
    return name, True


def _limited(receive: Receive, headers: dict[bytes, str], mib: int) -> Receive:
    """A body that declares no length is counted as it arrives."""
    left = mib * MIB

    def too_large() -> ProblemError:
        return ProblemError(413, f"A request is at most {mib:,} MiB. Send it in parts.", "body")

    async def counted() -> Message:
        nonlocal left
        message = await receive()
        if (left := left - len(message.get("body", b""))) < 0:
            raise too_large()
        return message

    if (declared := headers.get(b"content-length", "")).isdecimal() and int(declared) > left:
        raise too_large()
    return counted
