"""Decisions, tradeoffs and constraints."""
