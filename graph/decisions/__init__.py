"""Positions: decisions, tradeoffs and constraints. The rules are in `recording`."""
