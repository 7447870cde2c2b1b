"""A route for each operation, made from its signature."""

import operator
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from functools import reduce
from inspect import Parameter, Signature, getdoc
from os import PathLike
from types import GenericAlias, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from fastapi import Body, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field, create_model
from pydantic_core import to_json

from nucleate.http.bodies import LIST_ITEMS
from nucleate.http.problems import problem_from
from nucleate.http.routing import JSON, NO_STORE, Space, new_router, next_page, page, service_for
from nucleate.operations import OPERATIONS
from nucleate.operations.operation import Operation
from nucleate.schemas import limits
from nucleate.schemas.events.base import Name, SpaceName
from nucleate.schemas.moments import Moment
from nucleate.service.pools import PooledConnection

Text = Annotated[str, Field(max_length=limits.ARGUMENT_CHARACTERS)]
Whole = Annotated[int, Field(ge=-limits.SEQ, le=limits.SEQ)]
PLAIN: dict[Any, Any] = {date: Moment, datetime: Moment, int: Whole}
PAGING: dict[str, Any] = {
    "limit": (int | None, Field(None, ge=1, le=limits.PAGE_ITEMS, description="By default, all.")),
    "offset": (int, Field(0, ge=0, le=limits.SEQ)),
}

OneOrAll = Annotated[SpaceName | None, Query(description="By default all, which needs a key for all.")]

router = new_router()


def _wire_type(hint: Any, text: Any) -> Any:
    """What JSON can carry of a Python type. A path is never among it."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return reduce(
            operator.or_, (_wire_type(each, text) for each in arguments if get_origin(each) is not PathLike)
        )
    if origin in (Iterable, Sequence):
        items = GenericAlias(list, _wire_type(arguments[0], text))
        return Annotated[items, Field(max_length=LIST_ITEMS, fail_fast=True)]
    return text if hint is str else PLAIN.get(hint, hint)


def _model(operation: Operation, **more: Any) -> type[BaseModel]:
    text = Name if operation.kind == "read" else Text
    fields: dict[str, Any] = {
        name: (_wire_type(operation.hints[name], text), ... if each.default is each.empty else each.default)
        for name, each in operation.signature.parameters.items()
        if name != "space"
    }
    config = ConfigDict(extra="forbid", allow_inf_nan=False)
    return create_model(f"{operation.name.title()}Arguments", __config__=config, **more, **fields)


def _add(operation: Operation) -> None:
    gets = operation.kind == "read"
    own_limit = "limit" in operation.signature.parameters
    paged = gets and get_origin(operation.hints["return"]) is list and not own_limit

    async def endpoint(
        request: Request, given: BaseModel | None = None, space: str | None = None
    ) -> Response:
        arguments = {name: getattr(given, name) for name in given.model_fields_set} if given else {}
        space = arguments.pop("space", space)
        window = (arguments.pop("limit", None), arguments.pop("offset", 0)) if paged else None
        writes = operation.writes(arguments)
        service = service_for(request, "write" if writes else "read", space)
        spaces = [] if space is None else [space]

        def work(connection: PooledConnection) -> Response:
            try:
                result = operation.method(connection, *spaces, **arguments)
            except ValueError as error:
                raise problem_from(error, operation.signature.parameters) from error
            if window:
                return page(request, result, *window)
            headers = dict(NO_STORE)
            if "offset" in operation.signature.parameters and len(result) == getattr(given, "limit", None):
                headers |= next_page(request, offset=arguments.get("offset", 0) + len(result))
            return Response(to_json(result), headers=headers, media_type=JSON)

        if writes:
            return await service.write(spaces, work, operation.pool or "write")
        return await service.pools[operation.pool or "read"].run(work)

    endpoint.__signature__ = _signature(operation, paged)  # type: ignore[attr-defined]
    router.add_api_route(
        f"/{operation.name}",
        endpoint,
        methods=["GET" if gets else "POST"],
        name=operation.name,
        description=getdoc(operation.method),
        response_model=operation.result_type,
        tags=[operation.tag or ("Commands" if operation.kind == "write" else "Reads")],
    )


def _signature(operation: Operation, paged: bool) -> Signature:
    """The space is always in the query. So is all else of a GET, and of a POST it is the body."""
    parameters = [_parameter("request", Request)]
    space: Any = Space if operation.needs_space else OneOrAll
    default = Parameter.empty if operation.needs_space else None
    if operation.kind == "read":
        fields = dict(PAGING) if paged else {}
        if "space" in operation.signature.parameters:
            fields = {"space": (space, ... if operation.needs_space else None)} | fields
        return Signature([*parameters, _parameter("given", Annotated[_model(operation, **fields), Query()])])
    model = _model(operation)
    needed = any(field.is_required() for field in model.model_fields.values())
    body = _parameter("given", Annotated[model, Body()], Parameter.empty if needed else None)
    return Signature([*parameters, _parameter("space", space, default), body])


def _parameter(name: str, annotation: Any, default: object = Parameter.empty) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default)


for _operation in OPERATIONS:
    if not _operation.own_route:
        _add(_operation)
