"""`Memory`'s methods over HTTP."""

from nucleate.client.awaiting import AsyncClient
from nucleate.client.blocking import Client
from nucleate.client.call import ServerError

__all__ = ["AsyncClient", "Client", "ServerError"]
