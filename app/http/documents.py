"""The server's descriptions of itself and of the topics."""

from typing import Any

from fastapi import APIRouter, FastAPI, Request

from nucleate.http.problems import Problem
from nucleate.schemas import Topics
from nucleate.schemas.documents import asyncapi, require_tags

router = APIRouter(prefix="/v1", include_in_schema=False)


@router.get("/openapi.json")
def openapi_document(request: Request) -> dict[str, Any]:
    return openapi(request.app)


@router.get("/asyncapi.json")
def asyncapi_document(request: Request) -> dict[str, Any]:
    return asyncapi(Topics(request.app.state.service.settings.topic_prefix))


def openapi(app: FastAPI) -> dict[str, Any]:
    """FastAPI builds its document once and keeps it, so each addition here may be made again."""
    document = app.openapi()
    components = document["components"]
    components["schemas"]["Problem"] = Problem.model_json_schema()
    components["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    body = document["paths"]["/v1/publish"]["post"]["requestBody"]["content"]["application/json"]
    require_tags(body["schema"]["anyOf"][0], components["schemas"])
    return document | {"security": [{"key": []}, {}]}
