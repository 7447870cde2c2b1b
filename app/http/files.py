"""Saving and restoring a space. The bytes travel, and no path does.

They pass through a temporary file that has no name, so nothing is left if the server is killed.
"""

import asyncio
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from tempfile import TemporaryFile
from typing import BinaryIO

from fastapi import Request
from fastapi.responses import StreamingResponse

from nucleate.client.files import CHUNK_BYTES
from nucleate.http.routing import NO_STORE, Space, new_router, service_for
from nucleate.schemas import Receipt
from nucleate.service.pools import PooledConnection
from nucleate.streams.backup.saved_file import SavedSpace

MEDIA_TYPE = "application/octet-stream"
CONTENT = {"content": {MEDIA_TYPE: {"schema": {"type": "string", "format": "binary"}}}}

router = new_router()


@router.get("/save", response_class=StreamingResponse, responses={200: CONTENT}, tags=["Reads"])
async def save(request: Request, space: Space) -> StreamingResponse:
    """A space's log, as the file that `/v1/restore` and `nucleate restore` read."""

    def saved(connection: PooledConnection) -> BinaryIO:
        with ExitStack() as unless_saved:
            file = unless_saved.enter_context(TemporaryFile())
            connection.save_to(space, file)
            file.seek(0)
            unless_saved.pop_all()
        return file

    def chunks(file: BinaryIO) -> Iterator[bytes]:
        with file:
            yield from iter(partial(file.read, CHUNK_BYTES), b"")

    file = await service_for(request, "read", space).searching.run(saved)
    return StreamingResponse(chunks(file), headers=NO_STORE, media_type=MEDIA_TYPE)


@router.post("/restore", openapi_extra={"requestBody": CONTENT | {"required": True}}, tags=["Commands"])
async def restore(request: Request, space: Space) -> Receipt:
    """Fill an empty space from what `/v1/save` gave."""
    service = service_for(request, "write", space)
    with TemporaryFile() as file:
        async for chunk in request.stream():
            await asyncio.to_thread(file.write, chunk)
        # It is checked first, so that a damaged file holds up no other write.
        saved = await asyncio.to_thread(SavedSpace, "The body", file)
        return await service.write([space], lambda connection: connection.restore_from(space, saved))
