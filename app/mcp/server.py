"""The MCP server, for standard input and for HTTP alike."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from importlib.resources import files
from typing import Any
from zoneinfo import ZoneInfo

from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from pydantic import ValidationError

from nucleate.mcp import read_tools, write_tools
from nucleate.mcp.formatting import line, listing
from nucleate.mcp.nudges import take_pending
from nucleate.mcp.resource import ContextResource, Request
from nucleate.mcp.tool import Caller, Tool
from nucleate.schemas.contract import NucleateError
from nucleate.service import tasks
from nucleate.service.pools import PooledConnection
from nucleate.service.service import Service
from nucleate.settings import Settings, SettingsError

TOOLS: tuple[type[Tool], ...] = (
    read_tools.ContextTool,
    write_tools.RememberTool,
    read_tools.RecallTool,
    read_tools.IntentsTool,
    write_tools.FeedbackTool,
    read_tools.AgendaTool,
    read_tools.BrowseTool,
    write_tools.RecordTool,
    read_tools.HandoverTool,
    read_tools.CheckTool,
    read_tools.NarrativeTool,
    read_tools.AdjacentTool,
    write_tools.StateTool,
    write_tools.CorrectTool,
    write_tools.ForgetTool,
)


class Toolbox:
    def __init__(self, service: Service, caller_of: Callable[[Request], Caller]) -> None:
        self._service, self._caller_of = service, caller_of
        self._nudge_pool = service.pool("nudges")
        every = {tool.name(): tool for tool in TOOLS}
        without = set(map(str.lower, service.settings.mcp_without))
        if unknown := without - every.keys():
            raise SettingsError(
                f"There is no tool {min(unknown)!r} to switch off. There are {', '.join(every)}."
            )
        self._tools = {name: tool for name, tool in every.items() if name not in without}
        self.off = sorted(without)

    async def listed(self, request: Request, _: object) -> types.ListToolsResult:
        may_write = self._caller_of(request).key.allows("write")
        offered = [tool for tool in self._tools.values() if may_write or not tool.writes()]
        return types.ListToolsResult(tools=[tool.described() for tool in offered])

    async def call(self, request: Request, params: types.CallToolRequestParams) -> types.CallToolResult:
        if (kind := self._tools.get(params.name)) is None:
            raise MCPError(types.INVALID_PARAMS, f"There is no tool {params.name[:40]!r}.")
        caller, failed = self._caller_of(request), True
        try:
            caller.key.require("write" if kind.writes() else "read", caller.space)
            texts = [await self._run(kind.model_validate(params.arguments or {}), caller.space)]
            failed = False
        except ValidationError as error:
            texts = [listing((line(f"{each['loc'][0]}: {each['msg']}") for each in error.errors()), "")]
        except (ValueError, NucleateError) as error:
            texts = [line(str(error))]
        # If the store fails, the nudges come with the next result.
        with suppress(NucleateError):
            if nudges := await self._nudge_pool.run(partial(take_pending, caller=caller)):
                texts.append(f"Tell the user now:\n{listing(nudges, '')}")
        return types.CallToolResult(content=[types.TextContent(text=text) for text in texts], is_error=failed)

    async def _run(self, tool: Tool, space: str) -> str:
        def work(connection: PooledConnection) -> str:
            zone = connection.backend.reader.meta(space).timezone or connection.backend.machine_zone()
            return tool.run(connection, space, ZoneInfo(zone or "UTC"))

        if tool.writes():
            return await self._service.write([space], work)
        return await self._service.pools["search" if tool.effect == "searches" else "read"].run(work)


def create_server(service: Service, caller_of: Callable[[Request], Caller]) -> Server[Any]:
    toolbox, resource = Toolbox(service, caller_of), ContextResource(service, caller_of)
    instructions = files(__package__).joinpath("instructions.txt").read_text("utf-8")
    if toolbox.off:
        instructions += f"\nThese tools are switched off here: {', '.join(toolbox.off)}.\n"
    return Server(
        "nucleate",
        version=version("nucleate"),
        instructions=instructions,
        on_list_tools=toolbox.listed,
        on_call_tool=toolbox.call,
        on_list_resources=resource.listed,
        on_read_resource=resource.read,
        on_subscriptions_listen=resource.listen,
        on_subscribe_resource=resource.subscribe,
        on_unsubscribe_resource=resource.unsubscribe,
    )


async def serve_stdio(settings: Settings, space: str) -> None:
    """Serve one space until standard input ends."""
    service = Service(settings)
    server = create_server(service, lambda _: Caller(space))
    async with tasks.running(service), stdio_server() as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())
