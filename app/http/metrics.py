"""The server's metrics."""

import asyncio
import time
from contextlib import suppress

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, Counter, Gauge, Histogram, generate_latest
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nucleate.http import context
from nucleate.http.routing import service_for
from nucleate.schemas.contract import NucleateError
from nucleate.streams.backup.dump import BACKED_UP_FACT
from nucleate.streams.core.metrics import SECONDS, new_registry

UNROUTED = (context.PATH, "/mcp")
READ_SECONDS = 1

router = APIRouter()
REGISTRY = new_registry()
REQUESTS = Counter("nucleate_http_requests", "Answers.", ["route", "status"], registry=REGISTRY)
ANSWER_SECONDS = Histogram(
    "nucleate_http_seconds", "Until an answer began.", ["route"], buckets=SECONDS, registry=REGISTRY
)
FOLLOWERS = Gauge("nucleate_followers", "Open streams and subscriptions.", registry=REGISTRY)
BACKEND_UP = Gauge("nucleate_backend_up", "1 if it answers this server.", ["backend"], registry=REGISTRY)
WEBHOOKS_FAILING = Gauge(
    "nucleate_webhooks_failing", "Webhooks with a signal that failed and still waits.", registry=REGISTRY
)
WEBHOOK_REFUSALS = Counter(
    "nucleate_webhook_refusals",
    "Posts that a webhook answered with a status other than 2xx.",
    registry=REGISTRY,
)
LAST_BACKUP = Gauge(
    "nucleate_backup_timestamp_seconds", "When the last whole backup began; 0 if none.", registry=REGISTRY
)


class RequestMetrics:
    """A route is labelled by its pattern, so no caller can make a new series."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        began, answered = time.perf_counter(), False

        def count(status: int) -> None:
            route = (
                scope["path"] if scope["path"] in UNROUTED else getattr(scope.get("route"), "path", "other")
            )
            REQUESTS.labels(route, status).inc()
            ANSWER_SECONDS.labels(route).observe(time.perf_counter() - began)

        async def send_counted(message: Message) -> None:
            nonlocal answered
            if message["type"] == "http.response.start":
                answered = True
                count(message["status"])
            await send(message)

        try:
            return await self._app(scope, receive, send_counted)
        except Exception:
            if not answered:
                count(500)
            raise


@router.get("/metrics", include_in_schema=False)
async def metrics(request: Request) -> Response:
    service = service_for(request, "read", None)
    FOLLOWERS.set(service.feed.subscribers)
    for name, up in (await request.app.state.probes.answering()).items():
        BACKEND_UP.labels(name).set(up)
    with suppress(NucleateError, TimeoutError):
        reading = service.pools["read"].run(lambda connection: connection.backend.store.fact(BACKED_UP_FACT))
        began = await asyncio.wait_for(reading, READ_SECONDS)
        LAST_BACKUP.set(float(began or 0))
    return Response(generate_latest(REGISTRY), media_type=CONTENT_TYPE_LATEST)
