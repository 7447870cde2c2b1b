"""What the routes have in common."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.routing import APIRoute
from pydantic_core import from_json

from nucleate.http.problems import MEDIA_TYPE, ProblemError
from nucleate.schemas.events.base import SpaceName
from nucleate.service.keys import Access, Key
from nucleate.service.service import Service

Space = Annotated[SpaceName, Query(description="The memory's name.", examples=["ada"])]
JSON = "application/json"
NO_STORE = {"Cache-Control": "no-store"}
PROBLEM = {"content": {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}}


class StrictRequest(Request):
    async def json(self) -> Any:
        """The standard parser lets NaN and half characters in, and recurses without a limit."""
        try:
            return from_json((await self.body()).removeprefix(b"\xef\xbb\xbf"), allow_inf_nan=False)
        except ValueError as error:
            raise ProblemError(400, f"The body is not JSON: {error}.", "body") from None


class JsonRoute(APIRoute):
    """A body is JSON whatever it is labelled, as `curl -d` labels it. The guard has turned forms away."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_as_json(request: Request) -> Response:
            others = [header for header in request.scope["headers"] if header[0] != b"content-type"]
            request.scope["headers"] = [*others, (b"content-type", JSON.encode())]
            return await handle(StrictRequest(request.scope, request.receive))

        return handle_as_json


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
