"""Masking the secrets in an event. The rules and most readers see only the masked event."""

from typing import Literal, TypeVar

from pydantic import BaseModel, JsonValue

from nucleate.graph.core.node import StoredNode
from nucleate.language.secrets import MASK, Secret, find_secrets, mask
from nucleate.schemas.events.commands import FoundFact

Model = TypeVar("Model", bound=BaseModel)

TEXT_FIELDS = frozenset(
    {"text", "title", "description", "location", "summary", "topic", "context", "poles", "note", "subject"}
    | {"result", "name", "alias", "facts", "intents", "quote"}
)
"""The fields that are masked. The others are ids and labels, which masking would break."""


def masked(event: Model) -> Model:
    """Return a masked copy, or the same object if it holds no secret."""
    changed = {
        name: shown
        for name, value in vars(event).items()
        if name in TEXT_FIELDS and value and (shown := _masked_field(value)) != value
    }
    return event.model_copy(update=changed) if changed else event


def _masked_field(value: object) -> object:
    if isinstance(value, str):
        return mask(value)
    if isinstance(value, list):
        return [_masked_field(each) for each in value if not _states_a_secret(each)]
    return masked(value) if isinstance(value, BaseModel) else value


def _states_a_secret(item: object) -> bool:
    """A fact has a secret's name and its value in different fields, so they are checked together."""
    if not isinstance(item, FoundFact):
        return False
    return any(find_secrets(f"{item.subject} {item.predicate}{link}{item.object}") for link in (" ", ": "))


def masked_data(value: JsonValue, name: str = "") -> JsonValue:
    """Mask a producer's own JSON, in which a key such as "password" marks its value as a secret."""
    if isinstance(value, dict):
        return {key: masked_data(each, key) for key, each in value.items()}
    if isinstance(value, list):
        return [masked_data(each, name) for each in value]
    if isinstance(value, str) and (shown := mask(value)) != value:
        return shown
    return MASK if find_secrets(f'"{name}": "{value}"') and isinstance(value, str | int) else value


class SecretAnswer(StoredNode):
    """Where the secret is in a message that answers "what's the password?". The node holds no text."""

    prefix = "answer-"
    type: Literal["secret_answer"] = "secret_answer"
    request: str
    """The id of the event that asked."""

    secret: Secret

    @classmethod
    def id_for(cls, event_node_id: str) -> str:
        return cls.prefix + event_node_id
