"""What both clients share: building each request, and reading its response or its error."""

import re
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial, update_wrapper
from os import PathLike
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import httpx
from pydantic import TypeAdapter
from pydantic_core import to_json, to_jsonable_python

from nucleate.operations import OPERATIONS, Operations
from nucleate.operations.operation import Operation
from nucleate.profiles import load_profile
from nucleate.schemas import Receipt
from nucleate.schemas.contract import NucleateError
from nucleate.schemas.decoding import Publishable, require_name, validate_all
from nucleate.schemas.files import import_name
from nucleate.schemas.saved_file import opened

R = TypeVar("R")
Http = httpx.Client | httpx.AsyncClient

LOOPBACK = ("localhost", "127.0.0.1", "::1")
CONNECT_SECONDS = 10
THROTTLED_TRIES = 30
LONGEST_PAUSE_SECONDS = 5
REQUEST_BYTES = 1_000_000
IDS = TypeAdapter(list[str])

CHUNK_BYTES = 256 * 1024


class ServerError(NucleateError):
    """The server refused a request, or could not be reached. Then `status` is None."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class RefusedInputError(ServerError, ValueError):
    """The server found fault with an argument, as `Memory` would have."""


class Call(NamedTuple, Generic[R]):
    """A request that can be sent again, and how to read its answer."""

    method: str
    name: str
    query: dict[str, Any]
    body: bytes | Path | None
    read: Callable[[bytes], R]

    def request(self, http: Http) -> httpx.Request:
        chunks = _chunks if isinstance(http, httpx.Client) else _async_chunks
        content = chunks(self.body) if isinstance(self.body, Path) else self.body
        return http.build_request(self.method, self.name, params=self.query, content=content)

    def result(self, response: httpx.Response) -> R:
        try:
            return self.read(response.content)
        except ValueError as error:
            raise ServerError(_not_nucleate(response), response.status_code) from error


def replace_operations(client: type[Operations], remote: Callable[[Operation], Callable[..., Any]]) -> None:
    """Override each operation on a client's class with the method that `remote` makes for it."""
    for operation in OPERATIONS:
        setattr(client, operation.name, update_wrapper(remote(operation), operation.method))


def call_of(operation: Operation, *args: Any, **kwargs: Any) -> Call[Any]:
    given = operation.signature.bind(*args, **kwargs).arguments
    if given.get("space") is not None or ("space" in given and operation.needs_space):
        require_name(given["space"])
    sent = {name: _sendable(name, value) for name, value in given.items() if value is not None}
    if operation.kind == "read":
        return Call("GET", operation.name, sent, None, operation.result_adapter.validate_json)
    query = {"space": sent.pop("space")} if "space" in sent else {}
    return Call("POST", operation.name, query, to_json(sent), operation.result_adapter.validate_json)


def _sendable(name: str, value: object) -> Any:
    """Files are on the caller's machine, so they are read, or named, here."""
    if name == "imported" and isinstance(value, str | PathLike):
        return import_name(value)
    if name == "profile" and isinstance(value, PathLike):
        value = load_profile(value)
    return to_jsonable_python(value, fallback=lambda each: list(each) if isinstance(each, Iterable) else each)


def httpx_options(url: str, key: str | None, timeout: float | None) -> dict[str, Any]:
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


def delay_or_raise(response: httpx.Response, tries: int) -> float:
    """The seconds to wait before a failed request is sent again. Only a 429 is sure to have done nothing."""
    if response.status_code == 429 and tries < THROTTLED_TRIES:
        asked = response.headers.get("retry-after", "")
        return min(int(asked), LONGEST_PAUSE_SECONDS) if asked.isdecimal() else 1
    message = _not_nucleate(response)
    with suppress(ValueError, KeyError, TypeError):
        message = str(response.json()["detail"])
    kind = RefusedInputError if response.status_code in (413, 422) else ServerError
    raise kind(message, response.status_code)


@contextmanager
def translating_errors(http: Http) -> Iterator[None]:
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


def _not_nucleate(response: httpx.Response) -> str:
    where = response.url.netloc.decode()
    return f"{where} answered {response.status_code}, and not as Nucleate does. Check the address."


def publish_calls(events: Publishable | Iterable[Publishable]) -> Iterator[Call[Receipt]]:
    return _calls("publish", events, _receipt)


def send_calls(events: Publishable | Iterable[Publishable]) -> Iterator[Call[list[str]]]:
    return _calls("send", events, lambda _, body: IDS.validate_json(body))


def _calls(
    name: str, events: Publishable | Iterable[Publishable], read: Callable[[int, bytes], R]
) -> Iterator[Call[R]]:
    """All are checked before the first is sent, so that one which fails the schema stores none."""
    bodies = [event.canonical().encode() for event in validate_all(events)]
    start = 0
    while start < len(bodies):
        end, size = start, 0
        while end < len(bodies) and (size := size + len(bodies[end]) + 1) < REQUEST_BYTES:
            end += 1
        yield Call("POST", name, {}, b"[%s]" % b",".join(bodies[start:end]), partial(read, start))
        start = end


def _receipt(start: int, body: bytes) -> Receipt:
    """A reject names its event by its place in the caller's list, not in one request."""
    receipt = Receipt.model_validate_json(body)
    for reject in receipt.rejected:
        if place := re.fullmatch(r"events\[(\d+)]", reject.origin):
            reject.origin = f"events[{start + int(place[1])}]"
    return receipt


def save_call(space: str) -> Call[bytes]:
    require_name(space)
    return Call("GET", "save", {"space": space}, None, bytes)


def restore_call(path: Path, space: str | None) -> Call[Receipt]:
    """The file is checked to its end before any of it is sent."""
    with opened(path, check=None) as saved:
        require_name(name := saved.space if space is None else space)
    return Call("POST", "restore", {"space": name}, path, Receipt.model_validate_json)


def _chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, CHUNK_BYTES), b"")


async def _async_chunks(path: Path) -> AsyncIterator[bytes]:
    for chunk in _chunks(path):
        yield chunk
