"""The route of the context window, which is read on every turn and so has a fast path past the router."""

from functools import lru_cache
from urllib.parse import parse_qsl

from fastapi import Request, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from nucleate.http.problems import response_to
from nucleate.http.routing import JSON, Space, new_router, service_for
from nucleate.schemas import Snapshot
from nucleate.schemas.contract import NucleateError
from nucleate.schemas.decoding import require_name

PATH = "/v1/context"
QUERY_BYTES = 2048

router = new_router()


@router.get(
    "/context", response_model=Snapshot, responses={304: {"description": "Unchanged."}}, tags=["Reads"]
)
async def context(request: Request, space: Space) -> Response:
    """What an assistant should have in mind. With the last `ETag` in `If-None-Match`, it is 304 if unchanged.

    On a cluster it trails events that came another way by some 125 ms, unless `Cache-Control` is `no-cache`.
    """
    asked = dict(request.scope["headers"])
    fresh = b"no-cache" in asked.get(b"cache-control", b"")
    encoded = await service_for(request, "read", space).contexts.read(space, fresh=fresh)
    headers = {"ETag": encoded.etag, "Cache-Control": "private, no-cache"}
    if encoded.etag.encode() in (etags := asked.get(b"if-none-match", b"")) or etags == b"*":
        return Response(status_code=304, headers=headers)
    return Response(encoded.body, headers=headers, media_type=JSON)


class ContextFastPath:
    """Answers a plain request without routing or validation, which cost several times as much as the read."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        plain = (
            scope.get("path") == PATH
            and scope["method"] == "GET"
            and len(scope["query_string"]) < QUERY_BYTES
        )
        if not (plain and (space := _space_in(scope["query_string"]))):
            return await self._app(scope, receive, send)
        try:
            response = await context(Request(scope), space)
        except NucleateError as error:
            response = response_to(error)
        return await response(scope, receive, send)


@lru_cache(maxsize=4096)
def _space_in(query: bytes) -> str | None:
    try:
        ((name, space),) = parse_qsl(query.decode("ascii"), keep_blank_values=True, errors="strict")
        require_name(space)
    except ValueError:
        return None
    return space if name == "space" else None
