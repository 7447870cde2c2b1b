"""What the routes have in common: JSON bodies, access checks and paging."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.routing import APIRoute
from pydantic_core import to_json

from nucleate.http import bodies
from nucleate.http.problems import MEDIA_TYPE
from nucleate.operations import OPERATIONS
from nucleate.schemas.events.base import SpaceName
from nucleate.service.keys import Access, Key
from nucleate.service.service import Service

Space = Annotated[SpaceName, Query(description="The memory's name.", examples=["ada"])]
JSON = "application/json"
NO_STORE = {"Cache-Control": "no-store"}
PROBLEM = {"content": {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}}

EVENT_ROUTES = ("publish", "send")
"""Their spaces are in the body, and not in the query."""

LEAST_ACCESS: dict[str, Access] = {
    "key": "calendar",
    "calendar": "calendar",
    **dict.fromkeys((*EVENT_ROUTES, "restore"), "write"),
    **{each.name: "write" for each in OPERATIONS if each.writes({})},
}
"""By a route's name. Any other needs `read`."""

ALL_SPACES_BY_DEFAULT = {each.name for each in OPERATIONS if not (each.needs_space or each.own_route)}


class ArgumentsRequest(Request):
    async def json(self) -> Any:
        await bodies.require_few_values(body := await self.body(), bodies.LIST_ITEMS + bodies.MOST_FIELDS)
        return bodies.parsed(body)


class EventsRequest(Request):
    async def json(self) -> Any:
        return bodies.events_in(await self.body())


class JsonRoute(APIRoute):
    """A body is JSON whatever it is labelled, as `curl -d` labels it. The guard has turned forms away."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        request_type = EventsRequest if self.name in EVENT_ROUTES else ArgumentsRequest

        async def handle_as_json(request: Request) -> Response:
            _require_access(request, self.name)
            others = [header for header in request.scope["headers"] if header[0] != b"content-type"]
            request.scope["headers"] = [*others, (b"content-type", JSON.encode())]
            return await handle(request_type(request.scope, request.receive))

        return handle_as_json


def _require_access(request: Request, route: str) -> None:
    """What can be refused without reading the body. The route checks again once it has its arguments."""
    space = None if route in (*EVENT_ROUTES, "key", "spaces") else request.query_params.get("space")
    spaces = [space] if space or route in ALL_SPACES_BY_DEFAULT else []
    key_of(request).require(LEAST_ACCESS.get(route, "read"), *spaces)


def new_router() -> APIRouter:
    return APIRouter(
        prefix="/v1",
        route_class=JsonRoute,
        responses={
            "4XX": {"description": "The request is refused.", **PROBLEM},
            503: {"description": "A server behind this one is down. See `Retry-After`.", **PROBLEM},
        },
        generate_unique_id_function=lambda route: route.name,
    )


def key_of(request: Request) -> Key:
    key: Key = request.scope["key"]
    return key


def service_for(request: Request, access: Access, *spaces: str | None) -> Service:
    """The only way from a route to the memory. None stands for every space."""
    key_of(request).require(access, *spaces)
    service: Service = request.app.state.service
    return service


def page(request: Request, items: list[Any], limit: int | None, offset: int) -> Response:
    end = len(items) if limit is None else offset + limit
    headers = NO_STORE | {"X-Total-Count": str(len(items))}
    if end < len(items):
        headers |= next_page(request, offset=end)
    return Response(to_json(items[offset:end]), headers=headers, media_type=JSON)


def next_page(request: Request, **changes: int) -> dict[str, str]:
    return {"Link": f'<?{request.url.include_query_params(**changes).query}>; rel="next"'}
