"""Rank texts against a query, in memory.

`tokens` fill the `postings`, and the rest of a document goes to the `catalogue` and its `threads`.
A `query` has a `likeness` to each document alone, and `ranking` rereads the best among their neighbours.
"""

from nucleate.graph.search.channels import CHANNELS, channels_for
from nucleate.graph.search.index import TextIndex
from nucleate.graph.search.records import ANYWHERE, Document, Match, Where

__all__ = ["ANYWHERE", "CHANNELS", "Document", "Match", "TextIndex", "Where", "channels_for"]
