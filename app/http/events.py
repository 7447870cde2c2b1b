"""Publishing."""

import asyncio
from collections.abc import Iterator
from typing import Annotated, Any

from fastapi import Body, Request, Response
from pydantic import SkipValidation
from pydantic_core import to_json

from nucleate.http.routing import JSON, new_router, service_for
from nucleate.memory import checked
from nucleate.schemas import Event, Receipt
from nucleate.streams.core.log import Submission

CHECKED_IN_PLACE = 20
"""More events than this are checked in a thread, so that other requests go on."""

EXAMPLE = {"type": "chat", "space": "ada", "text": "I need to descale the kettle"}
Events = Annotated[Event | list[Event], SkipValidation, Body(examples=[EXAMPLE])]

router = new_router()


@router.post("/publish", response_model=Receipt, tags=["Events"])
async def publish(request: Request, events: Events) -> Response:
    """Add one event or a list, and answer once they are folded, so that the next read sees them.

    If one fails the schema, none is stored. A refusal that depends on what the space holds is in `rejected`.
    """
    sent, spaces = await _checked(events)
    service = service_for(request, "write", *spaces)
    receipt = await service.write(spaces, lambda connection: to_json(connection.backend.log.append(sent)))
    return Response(receipt, media_type=JSON)


@router.post("/send", status_code=202, response_model=list[str], tags=["Events"])
async def send(request: Request, events: Events) -> Response:
    """Add one event or a list, and answer with their ids once they are durable.

    Embedded, the id of a refused event is left out. On a cluster this waits only for Kafka.
    In both modes `/v1/rejects` says what was refused.
    """
    sent, spaces = await _checked(events)
    service = service_for(request, "write", *spaces)
    ids = await service.sending.run(lambda connection: connection.backend.log.send(sent))
    service.feed.expect(spaces)
    return Response(to_json(ids), 202, media_type=JSON)


async def _checked(events: Any) -> tuple[list[Submission], set[str]]:
    listed = events if isinstance(events, list | Iterator) else [events]
    few = isinstance(listed, list) and len(listed) <= CHECKED_IN_PLACE
    sent = checked(listed) if few else await asyncio.to_thread(checked, listed)
    return sent, {each.event.space for each in sent}
