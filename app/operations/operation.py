"""The `@Operation` decorator. The HTTP routes and both clients are made from the methods that it marks."""

import inspect
from collections.abc import Callable, Coroutine, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Concatenate, Literal, ParamSpec, Protocol, TypeVar, cast, get_type_hints, overload

from pydantic import TypeAdapter

from nucleate.schemas import Node
from nucleate.schemas.nodes.union import AnyNode

P = ParamSpec("P")
R = TypeVar("R")
R_co = TypeVar("R_co", covariant=True)

Kind = Literal["read", "search", "write"]
"""A read is a GET. A search reads too, but is a POST: its text may be long, and should stay out of logs."""

RESULT_TYPES: dict[Any, Any] = {Node | None: AnyNode | None, list[Node]: list[AnyNode]}


@dataclass
class Operation:
    """One method of `Memory`, and how it is served at `/v1/NAME`."""

    kind: Kind
    pool: Literal["search", "model", "dashboard"] | None = None
    """The server's threads that run a slow operation, so that it delays no other."""

    tag: str | None = None
    own_route: bool = False
    """Its route is written by hand."""

    writes_if: Callable[[Mapping[str, object]], bool] | None = None
    """For an operation that changes something only with certain arguments."""

    def __call__(self, method: Callable[Concatenate[Any, P], R]) -> "OperationMethod[P, R]":
        """Mark the method, which stays a plain function."""
        self.method: Callable[..., Any] = method
        self.name = method.__name__
        vars(method)["operation"] = self
        _, *parameters = inspect.signature(method).parameters.values()
        self.signature = inspect.Signature(parameters)
        self.needs_space = any(each.name == "space" and each.default is each.empty for each in parameters)
        return cast("OperationMethod[P, R]", method)

    def writes(self, arguments: Mapping[str, object]) -> bool:
        """Whether a call with these arguments, apart from its space, changes anything."""
        return self.writes_if(arguments) if self.writes_if else self.kind == "write"

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.method)

    @property
    def result_type(self) -> Any:
        return RESULT_TYPES.get(self.hints["return"], self.hints["return"])

    @cached_property
    def result_adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.result_type)


class AsyncCaller(Protocol):
    async def _awaited(self, call: Any) -> Any: ...


class OperationMethod(Protocol[P, R_co]):
    """Tells type checkers that an operation is awaited on `AsyncClient`, and nowhere else."""

    @overload
    def __get__(self, instance: None, owner: type) -> Callable[Concatenate[Any, P], R_co]: ...

    @overload
    def __get__(self, instance: AsyncCaller, owner: type) -> Callable[P, Coroutine[Any, Any, R_co]]: ...

    @overload
    def __get__(self, instance: object, owner: type) -> Callable[P, R_co]: ...
