"""How a store fails. Each kind calls for another response."""

from nucleate.schemas.errors import NucleateError


class StoreError(NucleateError):
    """The store cannot be used as it is, and waiting will not help."""


class StoreUnavailableError(StoreError):
    """The store did not answer, or could not write. A commit may or may not have happened."""


class FencedError(StoreError):
    """Another writer has moved a space or a cursor on. Nothing was written."""


class RefusedError(StoreError):
    """The store will not take something in this commit. Nothing was written."""
