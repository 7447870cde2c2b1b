"""A secret that only an earlier turn gives away."""

from typing import Literal

from nucleate.graph.core.node import StoredNode
from nucleate.language.secrets import Secret


class SecretAnswer(StoredNode):
    """Where the secret lies in a message that answers "what's the password?". It holds none of the words."""

    prefix = "answer-"
    type: Literal["secret_answer"] = "secret_answer"
    request: str
    """The id of the event that asked."""

    secret: Secret

    @classmethod
    def id_for(cls, event_node_id: str) -> str:
        return cls.prefix + event_node_id
