"""Answering with a part of a list, and a link to the next."""

from typing import Any

from fastapi import Request, Response
from pydantic_core import to_json

from nucleate.http.routing import JSON, NO_STORE


def page(request: Request, items: list[Any], limit: int | None, offset: int) -> Response:
    end = len(items) if limit is None else offset + limit
    headers = NO_STORE | {"X-Total-Count": str(len(items))}
    if end < len(items):
        headers |= next_page(request, offset=end)
    return Response(to_json(items[offset:end]), headers=headers, media_type=JSON)


def next_page(request: Request, **changes: int) -> dict[str, str]:
    return {"Link": f'<?{request.url.include_query_params(**changes).query}>; rel="next"'}
