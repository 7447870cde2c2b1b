"""A request and the reading of its answer, apart from whether it is awaited."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Generic, NamedTuple, TypeVar

import httpx

from nucleate.schemas.contract import NucleateError

R = TypeVar("R")

LOOPBACK = ("localhost", "127.0.0.1", "::1")
CONNECT_SECONDS = 10
THROTTLED_TRIES = 30
LONGEST_PAUSE_SECONDS = 5


class ServerError(NucleateError):
    """The server refused a request, or could not be reached. Then `status` is None."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class RefusedInputError(ServerError, ValueError):
    """The server found fault with an argument, as `Memory` would have."""


class Call(NamedTuple, Generic[R]):
    method: str
    name: str
    query: dict[str, Any]
    body: bytes | None
    read: Callable[[bytes], R]

    def request(self, http: httpx.Client | httpx.AsyncClient) -> httpx.Request:
        return http.build_request(self.method, self.name, params=self.query, content=self.body)

    def result(self, response: httpx.Response) -> R:
        try:
            return self.read(response.content)
        except ValueError as error:
            raise ServerError(_stranger(response), response.status_code) from error


def options(url: str, key: str | None, timeout: float | None) -> dict[str, Any]:
    """What either kind of httpx client is made with."""
    base = url.strip().rstrip("/").removesuffix("/v1")
    headers = {"Content-Type": "application/json"}
    if key:
        if not (key.isascii() and key.strip().isprintable()):
            raise ValueError("The key holds a character that no key has. Copy it again.")
        headers["Authorization"] = f"Bearer {key.strip()}"
    try:
        address = httpx.URL(f"{base if '://' in base else f'http://{base}'}/v1/")
    except httpx.InvalidURL as error:
        raise ValueError(f"That is not an address such as http://localhost:8765: {error}.") from None
    return {
        "base_url": address,
        # A proxy that the environment names cannot reach this machine's loopback.
        "trust_env": address.host not in LOOPBACK,
        "headers": headers,
        "timeout": httpx.Timeout(timeout, connect=CONNECT_SECONDS),
    }


def throttled(response: httpx.Response, tries: int) -> float | None:
    """How long to wait before asking again. Only a 429 is sure to have done nothing."""
    if response.status_code != 429 or tries >= THROTTLED_TRIES:
        return None
    asked = response.headers.get("retry-after", "")
    return min(int(asked), LONGEST_PAUSE_SECONDS) if asked.isdecimal() else 1


def require_success(response: httpx.Response) -> None:
    if response.is_success:
        return
    message = _stranger(response)
    with suppress(ValueError, KeyError, TypeError):
        message = str(response.json()["detail"])
    kind = RefusedInputError if response.status_code in (413, 422) else ServerError
    raise kind(message, response.status_code)


@contextmanager
def reaching(http: httpx.Client | httpx.AsyncClient) -> Iterator[None]:
    if http.is_closed:
        raise NucleateError("This client is closed.")
    try:
        yield
    except httpx.InvalidURL as error:
        raise RefusedInputError(f"An argument cannot be sent: {error}.") from None
    except httpx.RequestError as error:
        raise ServerError(
            f"No answer from {http.base_url.netloc.decode()} ({type(error).__name__}). "
            "Check that `nucleate serve` runs there."
        ) from error


def _stranger(response: httpx.Response) -> str:
    where = response.url.netloc.decode()
    return f"{where} answered {response.status_code}, and not as Nucleate does. Check the address."
