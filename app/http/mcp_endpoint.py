"""`/mcp`: the MCP door, behind the same guard as the rest."""

import asyncio
from contextlib import AbstractAsyncContextManager
from functools import partial
from typing import Any

import anyio
from mcp.server.auth.middleware.bearer_auth import AuthenticatedUser
from mcp.server.auth.provider import AccessToken
from mcp.server.context import ServerRequestContext
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import ClientDisconnect, Request
from starlette.types import Message, Receive, Scope, Send

from nucleate.http.bodies import require_few_values
from nucleate.http.guard import Keyring
from nucleate.http.problems import ProblemError
from nucleate.http.routing import key_of
from nucleate.importers.source import DEFAULT_SPACE
from nucleate.mcp.server import create_server
from nucleate.mcp.tool import Caller
from nucleate.schemas.decoding import require_name
from nucleate.service.keys import Key
from nucleate.service.service import Service
from nucleate.streams.core.cache import MIB

CHECK_SECONDS = 1
MOST_SESSIONS = 2000
MESSAGE_VALUES = 10_000


class McpEndpoint:
    def __init__(self, service: Service, keyring: Keyring, space: str | None) -> None:
        self._service, self._keyring, self._space = service, keyring, space
        self._sessions = StreamableHTTPSessionManager(
            create_server(service, _caller),
            max_request_body_size=service.settings.body_mib * MIB,
            max_sessions=MOST_SESSIONS,
        )

    def running(self) -> AbstractAsyncContextManager[None]:
        return self._sessions.run()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        key = key_of(request)
        key.require("read")
        space = request.query_params.get("space") or await self._default_space(key)
        require_name(space)
        key.require("read", space)
        scope["caller"] = Caller(space, key, partial(self._keyring.still_admits, key))
        # The SDK lets only the user who opened a session use it.
        scope["user"] = AuthenticatedUser(AccessToken(token="", client_id=f"{key.digest}:{space}", scopes=[]))
        if request.method == "GET":
            await self._stream(scope, receive, send)
        else:
            await self._sessions.handle_request(scope, await _with_checked_body(scope, receive), send)

    async def _stream(self, scope: Scope, receive: Receive, send: Send) -> None:
        """An older client's long-lived stream, which ends with its key or with the server."""
        is_open = False

        async def noting(message: Message) -> None:
            nonlocal is_open
            is_open = message["type"] == "http.response.start" or message.get("more_body", False)
            await send(message)

        async def watch() -> None:
            while scope["caller"].is_admitted():  # noqa: ASYNC110
                await asyncio.sleep(CHECK_SECONDS)
            group.cancel_scope.cancel()

        async with anyio.create_task_group() as group:
            group.start_soon(watch)
            await self._sessions.handle_request(scope, receive, noting)
            group.cancel_scope.cancel()
        if is_open:
            await send({"type": "http.response.body"})

    async def _default_space(self, key: Key) -> str:
        """It is chosen once, so that a caller's memory does not change when another space appears."""
        if key.spaces and len(key.spaces) == 1:
            return key.spaces[0]
        if self._space is None and key.spaces is None:
            metas = await self._service.pools["read"].run(
                lambda connection: connection.backend.reader.metas()
            )
            names = [meta.name for meta in metas if not meta.empty] or [DEFAULT_SPACE]
            self._space = names[0] if len(names) == 1 else DEFAULT_SPACE if DEFAULT_SPACE in names else None
        if self._space is None or (key.spaces and self._space not in key.spaces):
            raise ProblemError(422, "There are several spaces. Name one, as in /mcp?space=ada.", "space")
        return self._space


async def _with_checked_body(scope: Scope, receive: Receive) -> Receive:
    """The SDK parses and validates all of a message, so its size is checked before the SDK gets it."""
    try:
        body = await Request(scope, receive).body()
    except ClientDisconnect:
        raise ProblemError(400, "The body was cut off.", "body") from None
    await require_few_values(body, MESSAGE_VALUES)
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replayed() -> Message:
        return unread.pop() if unread else await receive()

    return replayed


def _caller(context: ServerRequestContext[Any, Any]) -> Caller:
    assert context.request is not None
    caller: Caller = context.request.scope["caller"]
    return caller
