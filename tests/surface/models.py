"""The fields of events, signals, rejects, nodes, the snapshot and every result: in Python and in JSON."""

from pydantic import BaseModel, TypeAdapter

from nucleate import schemas
from nucleate.schemas.documents import CONTRACTS, json_schema
from tests.surface.annotations import EVENTS
from tests.surface.shapes import Shapes

EXPORTED = [getattr(schemas, name) for name in schemas.__all__]
MODELS = [each for each in EXPORTED if isinstance(each, type) and issubclass(each, BaseModel)]
SENT = {*EVENTS, schemas.Profile, schemas.FoundFact, schemas.FoundIntent}


def events():
    """What every type has is promised once."""
    lines = {model.__name__: set(_fields(model)) for model in SENT}
    common = set.intersection(*(lines[model.__name__] for model in EVENTS))
    yield from (f"Event{line}" for line in common)
    for name, own in lines.items():
        yield from (name + line for line in own - common)


def results():
    for model in MODELS:
        if model not in SENT:
            yield from (model.__name__ + line for line in _fields(model))
    yield from Shapes({}).value("EdgeType", TypeAdapter(schemas.EdgeType).json_schema(), sent=False)
    for name in CONTRACTS:
        schema = json_schema(name)
        members = [each["$ref"].rpartition("/")[2] for each in schema.get("oneOf", ())]
        yield from (f"schema {name} is {each}" for each in members or [CONTRACTS[name].__name__])


def _fields(model):
    schema = model.model_json_schema()
    return Shapes(schema.get("$defs", {})).fields(".", schema, sent=model in SENT)
