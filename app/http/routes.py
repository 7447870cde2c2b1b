"""The routes that are written by hand, because they need more than an operation's signature."""

import asyncio
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from tempfile import TemporaryFile
from typing import Annotated, Any, BinaryIO

from fastapi import Body, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field, SkipValidation
from pydantic_core import to_json

from nucleate.http.routing import JSON, NO_STORE, Space, key_of, new_router, next_page, page, service_for
from nucleate.memory import submissions
from nucleate.schemas import Event, Receipt, Signal, SpaceStats, limits
from nucleate.schemas.saved_file import SavedSpace
from nucleate.service.keys import Access
from nucleate.service.pools import PooledConnection
from nucleate.streams.backup.saved_space import event_in
from nucleate.streams.core.log import Submission

CHUNK_BYTES = 256 * 1024
CHECKED_IN_PLACE = 20
"""More events than this are checked in a thread, so that other requests go on."""

EXAMPLE = {"type": "chat", "space": "ada", "text": "I need to descale the kettle"}
Events = Annotated[Event | list[Event], SkipValidation, Body(examples=[EXAMPLE])]

router = new_router()

Limit = Annotated[int | None, Query(ge=1, le=limits.PAGE_ITEMS, description="By default, all.")]
Count = Annotated[int, Query(ge=0, le=limits.SEQ)]

MEDIA_TYPE = "application/octet-stream"
CONTENT = {"content": {MEDIA_TYPE: {"schema": {"type": "string", "format": "binary"}}}}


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
    ids = await service.pools["send"].run(lambda connection: connection.backend.log.send(sent))
    service.feed.expect(spaces)
    return Response(to_json(ids), 202, media_type=JSON)


async def _checked(events: Any) -> tuple[list[Submission], set[str]]:
    listed = events if isinstance(events, list | Iterator) else [events]
    few = isinstance(listed, list) and len(listed) <= CHECKED_IN_PLACE
    sent = submissions(listed) if few else await asyncio.to_thread(submissions, listed)
    return sent, {each.event.space for each in sent}


class Grant(BaseModel):
    """What the caller's key allows."""

    name: str
    access: Access
    spaces: list[str] | None = Field(description="Null is every space.")


@router.get("/spaces", response_model=list[SpaceStats], tags=["Reads"])
async def spaces(request: Request, limit: Limit = None, offset: Count = 0) -> Response:
    """The spaces that the key is for, with their statistics, by name."""
    names = key_of(request).spaces

    def listed(connection: PooledConnection) -> Response:
        backend = connection.backend
        metas = sorted(
            (meta for meta in backend.store.metas(names) if not meta.empty), key=lambda meta: meta.name
        )
        shown = slice(offset, limit and offset + limit)
        items: list[object] = list(metas)
        items[shown] = map(backend.reader.stats, metas[shown])
        return page(request, items, limit, offset)

    return await service_for(request, "read").pools["read"].run(listed)


@router.get("/signals", response_model=list[Signal], tags=["Reads"])
async def signals(
    request: Request,
    space: Space,
    after: Count = 0,
    limit: Annotated[int | None, Query(ge=0, le=limits.SEQ, description="By default, all.")] = None,
) -> Response:
    """The signals of the last 30 days whose `seq` is above `after`, in order."""

    def listed(connection: PooledConnection) -> Response:
        found = connection.signals(space, after=after, limit=limit)
        more = next_page(request, after=found[-1].seq) if found and len(found) == limit else {}
        return Response(to_json(found), headers=NO_STORE | more, media_type=JSON)

    return await service_for(request, "read", space).pools["read"].run(listed)


@router.get("/key", tags=["Reads"])
async def key(request: Request) -> Grant:
    """What the caller's key allows. It is 401 if the server wants a key and got none."""
    return Grant.model_validate(key_of(request), from_attributes=True)


@router.get("/save", response_class=StreamingResponse, responses={200: CONTENT}, tags=["Reads"])
async def save(request: Request, space: Space) -> StreamingResponse:
    """A space's log, as the file that `/v1/restore` and `nucleate restore` read."""

    def saved(connection: PooledConnection) -> BinaryIO:
        # A temporary file has no name, so nothing is left if the server is killed.
        with ExitStack() as unless_saved:
            file = unless_saved.enter_context(TemporaryFile())
            connection.save_to(space, file)
            file.seek(0)
            unless_saved.pop_all()
        return file

    def chunks(file: BinaryIO) -> Iterator[bytes]:
        with file:
            yield from iter(partial(file.read, CHUNK_BYTES), b"")

    file = await service_for(request, "read", space).pools["search"].run(saved)
    return StreamingResponse(chunks(file), headers=NO_STORE, media_type=MEDIA_TYPE)


@router.post("/restore", openapi_extra={"requestBody": CONTENT | {"required": True}}, tags=["Commands"])
async def restore(request: Request, space: Space) -> Receipt:
    """Fill an empty space from what `/v1/save` gave."""
    service = service_for(request, "write", space)
    with TemporaryFile() as file:
        async for chunk in request.stream():
            await asyncio.to_thread(file.write, chunk)
        # It is checked first, so that a damaged file holds up no other write.
        saved = await asyncio.to_thread(SavedSpace, "The body", file, event_in)
        return await service.write([space], lambda connection: connection._restore(saved, space))
