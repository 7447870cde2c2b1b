"""Backing up a whole store while it is written to, and filling an empty one from that."""
