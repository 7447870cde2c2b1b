"""Saving a space's log to a file, and filling an empty space from one."""

from nucleate.streams.saving.file import opened
from nucleate.streams.saving.transfer import restore, save, save_to

__all__ = ["opened", "restore", "save", "save_to"]
