"""How a store fails."""

from nucleate.schemas.contract import NucleateError


class StoreError(NucleateError):
    """The store cannot be used as it is, and waiting will not help."""


class StoreUnavailableError(StoreError):
    """The store did not answer, or could not write. A commit may or may not have happened."""


class ScrubPendingError(StoreUnavailableError):
    """A forget or an erase is committed, but the store's files may still hold the bytes."""

    def __init__(self, cause: Exception) -> None:
        super().__init__(
            "The events are removed and no read serves them, but a scrub is still pending: their bytes may "
            f"remain in the store's files. {cause} Once that is fixed, the next read of the space finishes "
            "the scrub. `nucleate doctor` fails until then."
        )


class FencedError(StoreError):
    """Another writer has moved a space or a cursor on. Nothing was written."""


class RefusedError(StoreError):
    """The store will not take something in this commit. Nothing was written."""
