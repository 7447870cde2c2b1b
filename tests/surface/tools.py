"""MCP's tools and its resource."""

from nucleate.mcp import resource
from nucleate.mcp.server import TOOLS
from tests.surface.shapes import Shapes


def promises():
    yield f"resource {resource.URI}: {resource.MEDIA_TYPE}"
    for tool in TOOLS:
        described = tool.described()
        yield f"{described.name} {'writes' if tool.writes() else 'only reads'}"
        yield from Shapes({}).fields(f"{described.name}.", described.input_schema, sent=True)
