"""Seeded streams of invented events. Each domain is a TOML file here, of stories and the words for them."""

from nucleate.generate.stream import generate

__all__ = ["generate"]
