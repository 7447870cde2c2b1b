"""The context window as a resource, which tells its subscribers when it changes."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ResourceUpdated

from nucleate.mcp.tool import Caller
from nucleate.schemas import Snapshot
from nucleate.service.feed import SpaceVersion
from nucleate.service.service import Service

URI = "nucleate://context"
MEDIA_TYPE = "text/markdown"
CHECK_SECONDS = 1
QUIET_SECONDS = 0.25
"""The least time between two notices, however fast the space changes."""

Request = ServerRequestContext[Any, Any]


class ContextResource:
    def __init__(self, service: Service, caller_of: Callable[[Request], Caller]) -> None:
        self._service, self._caller_of = service, caller_of

    async def listed(self, _: Request, __: object) -> types.ListResourcesResult:
        description = "What is due, what stands, and what has been on the user's mind."
        resource = types.Resource(uri=URI, name="context", description=description, mime_type=MEDIA_TYPE)
        return types.ListResourcesResult(resources=[resource])

    async def read(
        self, request: Request, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        _require_ours(params.uri)
        encoded = await self._service.contexts.read(self._caller_of(request).space)
        text = Snapshot.model_validate_json(encoded.body).to_prompt()
        contents = types.TextResourceContents(uri=URI, mime_type=MEDIA_TYPE, text=text)
        return types.ReadResourceResult(contents=[contents])

    async def listen(
        self, request: Request, params: types.SubscriptionsListenRequestParams
    ) -> types.SubscriptionsListenResult:
        """Each listener has a bus of its own, because the one address means another space to each."""
        caller, bus = self._caller_of(request), InMemorySubscriptionBus()
        handler = ListenHandler(bus)
        version = await self._service.feed.prepare(caller.space)
        task = asyncio.create_task(self._follow(caller, version, lambda: bus.publish(ResourceUpdated(URI))))
        task.add_done_callback(lambda _: handler.close())
        try:
            return await handler(request, params)
        finally:
            task.cancel()

    async def subscribe(self, request: Request, params: types.SubscribeRequestParams) -> types.EmptyResult:
        """Subscribe as clients of the older protocol do. The subscription lasts as long as the connection."""
        _require_ours(params.uri)
        caller = self._caller_of(request)
        version = await self._service.feed.prepare(caller.space)
        # The SDK gives a handler no public way to its connection.
        connection = request.session._connection
        if URI not in connection.state:
            connection.exit_stack.callback(lambda: connection.state[URI].cancel())
        else:
            connection.state[URI].cancel()
        task = self._follow(caller, version, lambda: request.session.send_resource_updated(URI))
        connection.state[URI] = asyncio.create_task(task)
        return types.EmptyResult()

    async def unsubscribe(
        self, request: Request, params: types.UnsubscribeRequestParams
    ) -> types.EmptyResult:
        _require_ours(params.uri)
        if task := request.session._connection.state.get(URI):
            task.cancel()
        return types.EmptyResult()

    async def _follow(
        self, caller: Caller, version: SpaceVersion, notify: Callable[[], Awaitable[None]]
    ) -> None:
        with self._service.feed.subscribe(caller.space, version) as subscription:
            while caller.is_admitted():
                if subscription.version.snapshot == version.snapshot:
                    await subscription.wait(CHECK_SECONDS)
                else:
                    version = subscription.version
                    await notify()
                    await asyncio.sleep(QUIET_SECONDS)


def _require_ours(uri: str) -> None:
    if uri != URI:
        raise MCPError(types.INVALID_PARAMS, f"There is no such resource. The only one is {URI}.")
