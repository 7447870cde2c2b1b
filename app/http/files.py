"""Saving and restoring a space. The bytes travel, and no path does."""

import asyncio
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from fastapi import Request
from fastapi.responses import StreamingResponse

from nucleate.client.files import CHUNK_BYTES
from nucleate.http.problems import ProblemError
from nucleate.http.routing import NO_STORE, Space, new_router, service_for
from nucleate.schemas import Receipt
from nucleate.service.pools import Seat
from nucleate.streams.saving.file import SavedSpaceError

MEDIA_TYPE = "application/octet-stream"
CONTENT = {"content": {MEDIA_TYPE: {"schema": {"type": "string", "format": "binary"}}}}

router = new_router()


@router.get("/save", response_class=StreamingResponse, responses={200: CONTENT}, tags=["Reads"])
async def save(request: Request, space: Space) -> StreamingResponse:
    """A space's log, as the file that `/v1/restore` and `nucleate restore` read."""
    folder = TemporaryDirectory(prefix="nucleate-")

    def saved(seat: Seat) -> BinaryIO:
        seat.save(space, path := Path(folder.name, "space"))
        return path.open("rb")

    def chunks(file: BinaryIO) -> Iterator[bytes]:
        with folder, file:
            yield from iter(partial(file.read, CHUNK_BYTES), b"")

    try:
        file = await service_for(request, "read", space).searching.run(saved)
    except BaseException:
        folder.cleanup()
        raise
    return StreamingResponse(chunks(file), headers=NO_STORE, media_type=MEDIA_TYPE)


@router.post("/restore", openapi_extra={"requestBody": CONTENT | {"required": True}}, tags=["Commands"])
async def restore(request: Request, space: Space) -> Receipt:
    """Fill an empty space from what `/v1/save` gave."""
    service = service_for(request, "write", space)
    with TemporaryDirectory(prefix="nucleate-") as folder:
        path = Path(folder, "space")
        with await asyncio.to_thread(path.open, "wb") as file:
            async for chunk in request.stream():
                await asyncio.to_thread(file.write, chunk)
        try:
            return await service.write([space], lambda seat: seat.restore(path, space=space))
        except SavedSpaceError as error:
            raise ProblemError(409, str(error).replace(str(path), "The body")) from None
