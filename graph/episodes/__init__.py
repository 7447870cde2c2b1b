"""Threads, their sittings, and the episodes and sagas that sittings form."""
