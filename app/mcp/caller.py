"""Who is on the other end."""

from collections.abc import Callable
from typing import NamedTuple

from nucleate.service.keys import OWNER, Key


class Caller(NamedTuple):
    """A connection opens one space. No tool takes another, so a model cannot be talked into one."""

    space: str
    key: Key = OWNER
    welcome: Callable[[], bool] = lambda: True
    """False once its key is revoked, or the server is stopping."""
