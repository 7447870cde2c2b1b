"""`nucleate mcp`."""

from typing import Annotated

import typer

from nucleate.cli.options import DataOption, SpaceOption, chosen_space, settings_for
from nucleate.cli.serve import starting


def mcp(
    space: SpaceOption = None,
    data: DataOption = None,
    without: Annotated[
        list[str] | None, typer.Option(metavar="TOOL", help="Switch a tool off. Repeat it, or use commas.")
    ] = None,
) -> None:
    """Be an MCP server for one space, on standard input and output. It also runs the timers."""
    import asyncio

    with starting():
        from nucleate.mcp.server import serve_stdio
        from nucleate.memory import Memory
        from nucleate.operations.base import require_name

    settings = settings_for(data)
    off = (*settings.mcp_without, *",".join(without or ()).replace(",", " ").split())
    with Memory(settings=settings) as memory:
        require_name(name := chosen_space(memory, space))
    asyncio.run(serve_stdio(settings.model_copy(update={"mcp_without": off}), name))
