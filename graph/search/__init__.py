"""Rank texts against a query, in memory.

`tokens` fill the `postings`, and the rest of a document goes to the `catalogue` and its `threads`.
A `query` gathers `evidence` from each document alone, and `ranking` rereads the best in context.
"""

from nucleate.graph.search.channels import CHANNELS, Mode
from nucleate.graph.search.index import TextIndex
from nucleate.graph.search.records import ANYWHERE, Document, Match, Where

__all__ = ["ANYWHERE", "CHANNELS", "Document", "Match", "Mode", "TextIndex", "Where"]
