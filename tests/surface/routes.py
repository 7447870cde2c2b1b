"""The routes of `nucleate serve`, with their parameters, bodies and answers."""

from nucleate import Settings
from nucleate.http.app import ROUTES, create_app
from nucleate.http.documents import openapi
from tests.surface.shapes import Shapes

JSON = "application/json"


def promises():
    app = create_app(Settings())
    document = openapi(app)
    shapes = Shapes(document["components"]["schemas"])
    for route in (*app.routes, *(route for module in ROUTES for route in module.router.routes)):
        if (path := getattr(route, "path", None)) and path not in document["paths"]:
            yield from (f"{path} {method}" for method in route.methods - {"HEAD"})
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            yield from _operation(f"{path} {method.upper()}", operation, shapes)
    yield from shapes.fields("problem ", document["components"]["schemas"]["Problem"], sent=False)


def _operation(route, operation, shapes):
    parameters = operation.get("parameters", [])
    required = sorted(each["name"] for each in parameters if each["required"])
    yield f"{route} is {operation['operationId']}({', '.join(required)})"
    for each in parameters:
        if each["name"] != "space":
            yield from shapes.value(f"{route} {each['in']} {each['name']}", each["schema"], sent=True)
        elif not each["required"]:
            yield f"{route} {each['in']} space"
    for media, content in operation.get("requestBody", {}).get("content", {}).items():
        yield from _content(f"{route} body", media, content, shapes, sent=True)
    for status, response in operation["responses"].items():
        for media, content in response.get("content", {}).items() if status.startswith("2") else ():
            yield from _content(f"{route} {status}", media, content, shapes, sent=False)


def _content(name, media, content, shapes, *, sent):
    return shapes.value(name, content["schema"], sent=sent) if media == JSON else [f"{name}: {media}"]
