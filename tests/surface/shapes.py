"""A JSON Schema as a line for each field and each value, without titles, descriptions or order."""

import json

from nucleate import schemas
from tests.surface.annotations import EVENTS, NODES

BOUNDS = {"minimum": ">=", "exclusiveMinimum": ">", "maximum": "<=", "exclusiveMaximum": "<"}
LENGTHS = (("minLength", "maxLength"), ("minItems", "maxItems"))
UNIONS = {"Event": {each.__name__ for each in EVENTS}, "KnownNode": {each.__name__ for each in NODES}}
"""Named as a whole, so that a new member changes no line that is already there."""


class Shapes:
    """A public model goes by its name. Any other is spelled out where it is used."""

    def __init__(self, definitions):
        self._definitions = definitions

    def fields(self, prefix, schema, *, sent):
        """What callers send has its required fields on one line, so that one more is no mere addition."""
        schema = self._resolved(schema)
        required = sorted(schema.get("required", ()))
        if sent:
            yield f"{prefix.rstrip('. ')} requires {', '.join(required) or 'nothing'}"
        for name, field in schema.get("properties", {}).items():
            yield from self.value(prefix + name, field, sent=sent)

    def value(self, name, schema, *, sent):
        default = "" if schema.get("default") is None else f" = {_literal(schema['default'])}"
        yield f"{name}: {self._spelled(schema)}{default}"
        for part in self._parts(schema):
            yield from (
                f"{name} may be {_literal(each)}" for each in part.get("enum", ()) if "const" not in part
            )
            if "properties" in part:
                yield from self.fields(f"{name}.", part, sent=sent)

    def _resolved(self, schema):
        name = _referred(schema)
        return self._definitions[name] if name else schema

    def _choices(self, schema):
        if (name := _referred(schema)) in schemas.__all__:
            return [{"type": name}]
        if name == "JsonValue":
            return [{}]
        schema = self._resolved(schema)
        if union := schema.get("anyOf") or schema.get("oneOf"):
            return [choice for each in union for choice in self._choices(each)]
        return [schema]

    def _parts(self, schema):
        for choice in self._choices(schema):
            yield choice
            for inner in _contents(choice):
                yield from self._parts(inner)

    def _spelled(self, schema):
        choices = {self._one(choice) for choice in self._choices(schema)}
        for name, members in UNIONS.items():
            if members <= choices:
                choices = choices - members | {name}
        return " | ".join(sorted(choices, key=lambda each: (each == "null", each)))

    def _one(self, schema):
        if "const" in schema:
            return _literal(schema["const"])
        kind = schema.get("format") or schema.get("type", "any")
        contents = ", ".join(map(self._spelled, _contents(schema)))
        bounds = "" if kind == "uri" else ", ".join(_bounds(schema))  # those of an address are pydantic's
        return kind + (f"[{contents}]" if contents else "") + (f"({bounds})" if bounds else "")


def _bounds(schema):
    yield from (f"{sign} {schema[key]:g}" for key, sign in BOUNDS.items() if key in schema)
    for least, most in LENGTHS:
        if least in schema or most in schema:
            yield f"{schema.get(least, 0)}..{schema.get(most, '')}"


def _referred(schema):
    return schema.get("$ref", "").rpartition("/")[2]


def _contents(schema):
    inner = (*schema.get("prefixItems", ()), schema.get("items"), schema.get("additionalProperties"))
    return [each for each in inner if isinstance(each, dict) and each]


def _literal(value):
    return f"{value:g}" if type(value) in (int, float) else json.dumps(value, sort_keys=True)
