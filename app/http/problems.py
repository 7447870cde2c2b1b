"""Errors, as RFC 9457 problem details."""

import re
from collections.abc import Collection, Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from nucleate.graph.store.errors import RefusedError, StoreError
from nucleate.schemas import InvalidEventError
from nucleate.schemas.contract import NucleateError
from nucleate.service.keys import ForbiddenError
from nucleate.service.pools import BusyError
from nucleate.streams.kafka.address import ClusterError

MEDIA_TYPE = "application/problem+json"
RETRY_SECONDS = 2
DETAIL_CHARACTERS = 1000
FIELD_CHARACTERS = 80
PROBLEMS_SHOWN = 3
EVENT_FAULT = re.compile(r"(events\[\d+]): (?:'(\w+)'|unknown (type))?")


class Problem(BaseModel):
    """Why a request failed."""

    title: str
    status: int
    detail: str = Field(description="The cause, and the way out.")
    field: str | None = Field(default=None, description="The argument at fault, such as `events[2].text`.")


class ProblemError(HTTPException):
    def __init__(
        self, status: int, detail: str, field: str | None = None, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(status, detail, headers)
        self.field = field


def try_later(status: int, detail: str, seconds: int = RETRY_SECONDS) -> ProblemError:
    return ProblemError(status, detail, headers={"Retry-After": str(seconds)})


def problem_from(error: ValueError, arguments: Collection[str] = ()) -> ProblemError:
    """A 422 or 413 for the error. Its `field` is the first of the arguments that the message names."""
    field = next(
        (word for word in re.findall(r"\w+", str(error)[:FIELD_CHARACTERS]) if word in arguments), None
    )
    if fault := EVENT_FAULT.match(str(error)):
        field = ".".join(filter(None, fault.groups()))
    too_large = isinstance(error, InvalidEventError) and error.code == "too_large"
    return ProblemError(413 if too_large else 422, str(error), field)


def response_to(error: Exception) -> Response:
    problem = _as_problem(error)
    status = problem.status_code
    body = Problem(
        title=HTTPStatus(status).phrase,
        status=status,
        detail=problem.detail[:DETAIL_CHARACTERS].encode(errors="backslashreplace").decode(),
        field=getattr(problem, "field", None),
    )
    return Response(body.model_dump_json(exclude_none=True), status, problem.headers, MEDIA_TYPE)


def _as_problem(error: Exception) -> HTTPException:
    match error:
        case HTTPException(status_code=404):
            return ProblemError(404, "There is no such route. /v1/openapi.json lists them.")
        case HTTPException():
            return error
        case RequestValidationError():
            return _invalid(error)
        case ForbiddenError():
            return ProblemError(403, str(error))
        case StoreError() | ClusterError() | BusyError() if not isinstance(error, RefusedError):
            return try_later(503, str(error))
        case ValueError():
            return problem_from(error)
        case NucleateError():
            return ProblemError(409, str(error))
    return ProblemError(500, "Something went wrong in the server. Its log has the cause.")


def _invalid(error: RequestValidationError) -> ProblemError:
    faults: dict[str, str] = {}
    for each in error.errors():
        place, *path = each["loc"]
        field = str(path[0])[:FIELD_CHARACTERS] if path else place
        said = {"missing": f"is missing from the {place}", "extra_forbidden": f"is unknown in the {place}"}
        own = f"is wrong: {each['msg'].removeprefix('Value error, ')}"
        faults.setdefault(field, f"{field!r} {said.get(each['type'], own)}")
    return ProblemError(
        422, "; ".join(list(faults.values())[:PROBLEMS_SHOWN]) + ".", next(iter(faults), None)
    )


def add_error_handlers(app: FastAPI) -> None:
    async def answer(_: Request, error: Exception) -> Response:
        return response_to(error)

    for kind in (HTTPException, RequestValidationError, NucleateError, ValueError, Exception):
        app.add_exception_handler(kind, answer)
