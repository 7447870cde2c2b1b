"""The contracts as JSON Schema, for programs in other languages."""

from typing import Any

from pydantic import TypeAdapter

from nucleate.schemas.events import Event
from nucleate.schemas.kinds import KnownNode
from nucleate.schemas.nodes import Edge
from nucleate.schemas.signals import Reject, Signal
from nucleate.schemas.snapshot import Snapshot

CONTRACTS: dict[str, Any] = {
    "event": Event,
    "signal": Signal,
    "reject": Reject,
    "node": KnownNode,
    "edge": Edge,
    "snapshot": Snapshot,
}


def json_schema(name: str, reference: str = "#/$defs/{model}") -> dict[str, Any]:
    """The JSON Schema of one of the `CONTRACTS`."""
    schema = TypeAdapter(CONTRACTS[name]).json_schema(ref_template=reference)
    require_tags(schema, schema.get("$defs", {}))
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": name} | schema


def require_tags(union: dict[str, Any], models: dict[str, Any]) -> None:
    """Python callers may leave `type` to the class; on the wire it is required."""
    for tag, reference in union.get("discriminator", {}).get("mapping", {}).items():
        model = models[reference.rpartition("/")[2]]
        model["required"] = list(dict.fromkeys(["type", *model["required"]]))
        model["properties"]["type"] = {"const": tag}
