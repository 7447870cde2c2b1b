"""The base of the models that the fold changes in place."""

from typing import TYPE_CHECKING

from pydantic import BaseModel


class Mutable(BaseModel):
    if not TYPE_CHECKING:
        # Pydantic's own only keeps track of which fields were set, at ten times the cost.
        __setattr__ = object.__setattr__
