"""What every request passes first: where it comes from, its key, its rate and its size."""

from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import parse_qs, urlsplit

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nucleate.http.keyring import Keyring
from nucleate.http.problems import ProblemError, response_to, try_later
from nucleate.http.rates import Rates
from nucleate.service.keys import OWNER, Key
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


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings, keyring: Keyring) -> None:
        self._app, self._settings, self._keyring = app, settings, keyring
        self._hosts = {"localhost", *(host.lower() for host in settings.hosts)}
        self._origins = origins_in(settings)
        self._rates = Rates()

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
                self._require_welcome(headers)
            if path.startswith(GUARDED) and path not in PUBLIC:
                scope["key"] = await self._admitted(scope, headers)
            receive = _limited(receive, headers, RESTORE_MIB if path == RESTORE else self._settings.body_mib)
        except ProblemError as problem:
            return await response_to(problem)(scope, receive, send_marked)
        return await self._app(scope, receive, send_marked)

    def _require_welcome(self, headers: dict[bytes, str]) -> None:
        """A page can point a name of its own at this machine, but cannot make itself an IP address."""
        host = headers.get(b"host", "").lower()
        name, is_address = _host_in(host)
        if not (is_address or name in self._hosts or "*" in self._hosts):
            raise ProblemError(421, f"This server is not {name!r}. Add the name to NUCLEATE_HOSTS.", "Host")
        origin = headers.get(b"origin", "").lower()
        if origin and origin not in (f"http://{host}", f"https://{host}", *self._origins):
            raise ProblemError(
                403, f"Pages of {origin!r} may not call. Add it to NUCLEATE_ORIGINS.", "Origin"
            )

    async def _admitted(self, scope: Scope, headers: dict[bytes, str]) -> Key:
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
        if rate and not self._rates.admits(key.digest if key else (scope.get("client") or "?")[0], rate):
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
