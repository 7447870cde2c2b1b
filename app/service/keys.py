"""Keys. The store has only their hashes, as facts, so every server of an installation shares them."""

import secrets
from datetime import UTC, datetime
from hashlib import sha256
from itertools import count
from typing import Literal

from pydantic import BaseModel, ConfigDict

from nucleate.graph.store.base import Store
from nucleate.schemas.contract import NucleateError

Access = Literal["calendar", "read", "write"]
"""Each includes those before it."""

RANKS: dict[Access, int] = {"calendar": 0, "read": 1, "write": 2}
PREFIX = "nk_"
SECRET_BYTES = 32
ID_CHARACTERS = 8
CHANGED = "keys"
"""A fact that differs after every change, so that a server need read only one."""

REFRESH_SECONDS = 0.25


class ForbiddenError(NucleateError):
    """The key does not cover what was asked."""


class Key(BaseModel):
    model_config = ConfigDict(frozen=True)

    digest: str
    name: str = ""
    access: Access = "write"
    spaces: tuple[str, ...] | None = None
    """None is every space."""

    created: datetime | None = None
    revoked: datetime | None = None

    @property
    def id(self) -> str:
        return self.digest[:ID_CHARACTERS]

    def allows(self, access: Access) -> bool:
        return RANKS[self.access] >= RANKS[access]

    def require(self, access: Access, *spaces: str | None) -> None:
        """None stands for every space."""
        if not self.allows(access):
            raise ForbiddenError(f"This needs a key with {access} access, and yours has {self.access}.")
        for space in spaces:
            if self.spaces is not None and space not in self.spaces:
                asked = "all spaces" if space is None else f"the space {space!r}"
                raise ForbiddenError(f"This key is not for {asked}.")


OWNER = Key(digest="")
"""Stands for the caller where no key is asked for."""


def digest_of(secret: str) -> str:
    """A key is 256 random bits, so a slow hash would add nothing."""
    return sha256(secret.encode(errors="replace")).hexdigest()


def listed(store: Store) -> list[Key]:
    """Oldest first, and with the revoked ones."""
    keys: list[Key] = []
    while (found := store.fact(_slot(len(keys)))) is not None:
        keys.append(Key.model_validate_json(found))
    return keys


def create(store: Store, name: str, access: Access, spaces: tuple[str, ...] | None) -> tuple[Key, str]:
    """The key, and its secret, which cannot be had again."""
    secret = PREFIX + secrets.token_urlsafe(SECRET_BYTES)
    key = Key(digest=digest_of(secret), name=name, access=access, spaces=spaces, created=datetime.now(UTC))
    body = key.model_dump_json()
    # A slot goes to whoever records it first, so two keys made at once both stay.
    for number in count(len(listed(store))):
        if store.record(_slot(number), body) == body:
            break
    store.record(CHANGED, secrets.token_hex(), replace=True)
    return key, secret


def revoke(store: Store, named: str) -> Key:
    """By its id or its secret, or by its name if only one live key has that."""
    found = [
        (number, key)
        for number, key in enumerate(listed(store))
        if named == key.id or digest_of(named) == key.digest or (named == key.name and not key.revoked)
    ]
    if len(found) != 1:
        many = "Several keys have" if found else "No key has"
        raise ValueError(f"{many} that id or name. `nucleate keys list` shows the ids.")
    ((number, key),) = found
    key = key.model_copy(update={"revoked": key.revoked or datetime.now(UTC)})
    store.record(_slot(number), key.model_dump_json(), replace=True)
    store.record(CHANGED, secrets.token_hex(), replace=True)
    return key


def _slot(number: int) -> str:
    return f"key:{number}"
