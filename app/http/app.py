"""The application: its routes, its guard and its background tasks."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Response
from fastapi.middleware.cors import CORSMiddleware
from fastapi.staticfiles import StaticFiles
from fastapi.telemetry import TelemetryConfig
from starlette.routing import Route

from nucleate.http import calendar, context, documents, generated, health, metrics, routes, stream
from nucleate.http.guard import Guard, Keyring, origins_in
from nucleate.http.mcp_endpoint import McpEndpoint
from nucleate.http.problems import add_error_handlers
from nucleate.http.webhooks import deliver_webhooks
from nucleate.service import tasks
from nucleate.service.service import Service
from nucleate.settings import Settings

WEB = Path(__file__).parents[1] / "web"
ROUTES = (context, routes, stream, generated, calendar, health, metrics, documents)
PAGE_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
NO_TELEMETRY: TelemetryConfig = {"tracing": False, "metrics": False, "logs": False, "auto_configure": False}
"""OTEL_* variables meant for another program would otherwise export addresses, and keys in them."""


class Pages(StaticFiles):
    def file_response(self, *args: object, **kwargs: object) -> Response:
        response = super().file_response(*args, **kwargs)  # type: ignore[arg-type]
        response.headers.update({"Content-Security-Policy": PAGE_POLICY, "Cache-Control": "no-cache"})
        return response


def create_app(settings: Settings, space: str | None = None) -> FastAPI:
    """`space` is what MCP opens for a caller that names none."""
    service = Service(settings)
    keyring = Keyring(service)
    mcp = McpEndpoint(service, keyring, space)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with tasks.running(service, keyring.keep_refreshing, deliver_webhooks), mcp.running():
            await keyring.refresh()
            yield

    app = FastAPI(
        title="Nucleate",
        version=version("nucleate"),
        openapi_url=None,
        lifespan=lifespan,
        telemetry=NO_TELEMETRY,
    )
    app.state.service, app.state.keyring, app.state.probes = service, keyring, health.Probes(service)
    for module in ROUTES:
        app.include_router(module.router)
    app.router.routes.append(Route("/mcp", mcp, methods=["GET", "POST", "DELETE"]))
    # Some installers lay a package out as links to its files.
    app.router.default = Pages(directory=WEB, html=True, follow_symlink=True)
    add_error_handlers(app)
    app.add_middleware(context.ContextFastPath)
    app.add_middleware(Guard, settings=settings, keyring=keyring)
    app.add_middleware(metrics.RequestMetrics)
    if settings.origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=origins_in(settings),
            allow_methods=["GET", "POST", "DELETE"],
            allow_headers=["*"],
            expose_headers=["ETag", "Link", "Retry-After", "X-Total-Count", "Mcp-Session-Id"],
        )
    return app
