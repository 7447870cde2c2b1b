"""The contracts as JSON Schema and AsyncAPI, for programs in other languages."""

from importlib.metadata import version
from typing import Any

from pydantic import TypeAdapter

from nucleate.schemas.events import Event
from nucleate.schemas.nodes.base import Edge
from nucleate.schemas.nodes.union import KnownNode
from nucleate.schemas.results.snapshot import Snapshot
from nucleate.schemas.signals import Reject, Signal
from nucleate.schemas.topics import Topics

CONTRACTS: dict[str, Any] = {
    "event": Event,
    "signal": Signal,
    "reject": Reject,
    "node": KnownNode,
    "edge": Edge,
    "snapshot": Snapshot,
}

REFERENCE = "#/components/schemas/{model}"
KEY = {"kafka": {"key": {"type": "string", "description": "The space's name."}}}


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


def asyncapi(topics: Topics) -> dict[str, Any]:
    """Operations are Nucleate's own: it receives from the inputs, and sends to the outputs."""
    carried = {
        "events": (topics.events, "event", "Events and commands. Order is kept within a space."),
        "chat": (topics.chat, "event", "Chat messages, which are forwarded by space."),
        "calendar": (topics.calendar, "event", "Calendar entries, which are forwarded by space."),
        "intents": (topics.intents, "signal", "Signals about intents. `intent.nudge` means: tell the owner."),
        "insights": (topics.insights, "signal", "All other signals."),
        "rejects": (topics.rejects, "reject", "Records that were not folded, and why."),
    }
    schemas: dict[str, Any] = {}
    messages = {}
    for name in ("event", "signal", "reject"):
        payload = json_schema(name, REFERENCE)
        schemas |= payload.pop("$defs", {})
        # AsyncAPI's discriminator is not OpenAPI's, and the constant `type` of each event does its work.
        schemas[name] = {
            key: value for key, value in payload.items() if key not in ("$schema", "discriminator")
        }
        messages[name] = {"name": name, "payload": {"$ref": REFERENCE.format(model=name)}, "bindings": KEY}
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "Nucleate", "version": version("nucleate")},
        "defaultContentType": "application/json",
        "channels": {
            name: {
                "address": address,
                "description": description,
                "messages": {message: {"$ref": f"#/components/messages/{message}"}},
            }
            for name, (address, message, description) in carried.items()
        },
        "operations": {
            name: {
                "action": "receive" if address in topics.inputs else "send",
                "channel": {"$ref": f"#/channels/{name}"},
            }
            for name, (address, *_) in carried.items()
        },
        "components": {"messages": messages, "schemas": schemas},
    }
