"""Backing up and restoring.

A backup holds a whole store: `backup_file` is its format, `dump` writes it and `loading` restores it. A saved
file holds one space: `saved_space` writes and restores it, in the format of `schemas.saved_file`.
"""
