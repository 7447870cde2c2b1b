"""Whether the process lives, and whether the servers behind it answer."""

import asyncio
import time
from contextlib import suppress

from fastapi import APIRouter, Request

from nucleate import wiring
from nucleate.http.problems import try_later
from nucleate.http.routing import PROBLEM
from nucleate.service.service import Service

PROBE_SECONDS = 3
FRESH_SECONDS = 1

router = APIRouter(tags=["Health"], generate_unique_id_function=lambda route: route.name)


class Probes:
    """Anyone may ask, so a server has at most one probe under way, and one a second."""

    def __init__(self, service: Service) -> None:
        names = ("kafka", "neo4j", "redis") if wiring.is_cluster(service.settings) else ("sqlite",)
        self._pools = {name: service.pool(f"probe-{name}") for name in names}
        self._latest: dict[str, tuple[float, asyncio.Task[bool]]] = {}

    async def answering(self) -> dict[str, bool]:
        now = time.monotonic()
        for name in self._pools:
            began, probe = self._latest.get(name, (0.0, None))
            if probe is None or (probe.done() and now - began > FRESH_SECONDS):
                self._latest[name] = now, asyncio.create_task(self._probe(name))
        probes = {name: probe for name, (_, probe) in self._latest.items()}
        await asyncio.wait(probes.values(), timeout=PROBE_SECONDS)
        return {name: probe.done() and probe.result() for name, probe in probes.items()}

    async def _probe(self, name: str) -> bool:
        with suppress(Exception):
            await self._pools[name].run(lambda connection: connection.backend.probes[name]())
            return True
        return False


@router.get("/healthz")
async def healthz() -> dict[str, str]:
    """The process answers."""
    return {"status": "up"}


@router.get("/readyz", responses={503: {"description": "`detail` names those that are down.", **PROBLEM}})
async def readyz(request: Request) -> dict[str, str]:
    """Every server behind this one answers."""
    answering = await request.app.state.probes.answering()
    if down := [name for name, up in answering.items() if not up]:
        raise try_later(503, f"No answer from {', '.join(down)}.")
    return dict.fromkeys(answering, "up")
