"""One method of `Memory`, as a method of either client."""

import inspect
from collections.abc import Callable, Coroutine, Iterable, Mapping
from functools import cached_property, update_wrapper
from os import PathLike
from typing import (
    Any,
    Concatenate,
    Generic,
    Literal,
    ParamSpec,
    Protocol,
    Self,
    TypeVar,
    get_type_hints,
    overload,
)

from pydantic import TypeAdapter
from pydantic_core import to_json, to_jsonable_python

from nucleate.client.call import Call
from nucleate.memory import Memory
from nucleate.operations.base import require_name
from nucleate.profiles import load_profile
from nucleate.schemas import Node
from nucleate.schemas.nodes.union import AnyNode
from nucleate.streams.erasure.selection import import_name

P = ParamSpec("P")
R = TypeVar("R")

Kind = Literal["read", "search", "write"]
"""A read is a GET. A search reads too, but is a POST: its text may be long, and should stay out of logs."""

RESULTS: dict[Any, Any] = {Node | None: AnyNode | None, list[Node]: list[AnyNode]}


class Blocking(Protocol):
    def _call(self, call: Call[R]) -> R: ...


class Awaiting(Protocol):
    async def _awaited(self, call: Call[R]) -> R: ...


class Operation(Generic[P, R]):
    def __init__(
        self,
        method: Callable[Concatenate[Memory, P], R],
        kind: Kind,
        *,
        pool: Literal["search", "model", "show"] | None = None,
        tag: str | None = None,
        own_route: bool = False,
        writes_with: tuple[str, ...] = (),
        reads_if_bare: bool = False,
    ) -> None:
        """A `pool` keeps a slow one from delaying others. With `own_route`, its route is not generated."""
        self.method: Callable[..., R] = method
        self.name, self.kind, self.pool, self.own_route = method.__name__, kind, pool, own_route
        self.tag = tag or ("Commands" if kind == "write" else "Reads")
        self._writes_with, self._reads_if_bare = writes_with, reads_if_bare
        self.__doc__ = inspect.getdoc(method)
        _, *parameters = inspect.signature(method).parameters.values()
        self.signature = inspect.Signature(parameters)
        self.needs_space = any(each.name == "space" and each.default is each.empty for each in parameters)

    def writes(self, arguments: Mapping[str, object]) -> bool:
        """Whether a call with these arguments, apart from its space, changes anything."""
        if self._reads_if_bare:
            return any(value is not None for value in arguments.values())
        return self.kind == "write" or any(arguments.get(name) for name in self._writes_with)

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.method)

    @property
    def result_type(self) -> Any:
        return RESULTS.get(self.hints["return"], self.hints["return"])

    @cached_property
    def _result(self) -> TypeAdapter[R]:
        return TypeAdapter(self.result_type)

    def call(self, *args: Any, **kwargs: Any) -> Call[R]:
        given = self.signature.bind(*args, **kwargs).arguments
        if given.get("space") is not None or ("space" in given and self.needs_space):
            require_name(given["space"])
        sent = {name: _sendable(name, value) for name, value in given.items() if value is not None}
        if self.kind == "read":
            return Call("GET", self.name, sent, None, self._result.validate_json)
        query = {"space": sent.pop("space")} if "space" in sent else {}
        return Call("POST", self.name, query, to_json(sent), self._result.validate_json)

    @overload
    def __get__(self, client: None, owner: type) -> Self: ...
    @overload
    def __get__(self, client: Blocking, owner: type) -> Callable[P, R]: ...
    @overload
    def __get__(self, client: Awaiting, owner: type) -> Callable[P, Coroutine[Any, Any, R]]: ...
    def __get__(self, client: Any, owner: type) -> Any:
        if client is None:
            return self

        def blocking(*args: Any, **kwargs: Any) -> Any:
            return client._call(self.call(*args, **kwargs))

        async def awaiting(*args: Any, **kwargs: Any) -> Any:
            return await client._awaited(self.call(*args, **kwargs))

        bound: Any = update_wrapper(awaiting if hasattr(client, "_awaited") else blocking, self.method)
        bound.__signature__ = self.signature
        return bound


def _sendable(name: str, value: object) -> Any:
    """Files are on the caller's machine, so they are read, or named, here."""
    if name == "imported" and isinstance(value, str | PathLike):
        return import_name(value)
    if name == "profile" and isinstance(value, PathLike):
        value = load_profile(value)
    return to_jsonable_python(value, fallback=lambda each: list(each) if isinstance(each, Iterable) else each)
