"""A proactive memory for assistants."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nucleate.client import AsyncClient, Client, ServerError
    from nucleate.integrations.enricher import Enricher
    from nucleate.memory import Memory
    from nucleate.schemas.contract import NucleateError
    from nucleate.settings import Settings

__all__ = ["AsyncClient", "Client", "Enricher", "Memory", "NucleateError", "ServerError", "Settings"]

# This file runs before every subpackage, so it imports nothing of theirs until asked.
_HOMES = {
    "Enricher": "integrations.enricher",
    "Memory": "memory",
    "NucleateError": "schemas.contract",
    "Settings": "settings",
}
_HOMES |= dict.fromkeys(("AsyncClient", "Client", "ServerError"), "client")


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
