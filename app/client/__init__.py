"""`Memory`'s methods over HTTP."""

from nucleate.client.async_client import AsyncClient
from nucleate.client.calls import ServerError
from nucleate.client.sync_client import Client

__all__ = ["AsyncClient", "Client", "ServerError"]
