"""Encryption at rest: one codec around either store."""
