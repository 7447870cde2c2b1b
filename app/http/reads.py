"""The reads that need more than their signature."""

from typing import Annotated

from fastapi import Query, Request, Response
from pydantic import BaseModel, Field
from pydantic_core import to_json

from nucleate.http.paging import next_page, page
from nucleate.http.routing import JSON, NO_STORE, Space, key_of, new_router, service_for
from nucleate.schemas import Signal, SpaceStats, limits
from nucleate.service.keys import Access
from nucleate.service.pools import PooledConnection

Limit = Annotated[int | None, Query(ge=1, le=limits.PAGE_ITEMS, description="By default, all.")]
Count = Annotated[int, Query(ge=0, le=limits.SEQ)]

router = new_router()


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
        metas = sorted((meta for meta in backend.store.metas(names) if not meta.empty), key=lambda h: h.name)
        shown = slice(offset, limit and offset + limit)
        items: list[object] = list(metas)
        items[shown] = map(backend.reader.stats, metas[shown])
        return page(request, items, limit, offset)

    return await service_for(request, "read").reading.run(listed)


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

    return await service_for(request, "read", space).reading.run(listed)


@router.get("/key", tags=["Reads"])
async def key(request: Request) -> Grant:
    """What the caller's key allows. It is 401 if the server wants a key and got none."""
    return Grant.model_validate(key_of(request), from_attributes=True)
