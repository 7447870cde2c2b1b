"""Ranking texts against a query, in memory.

The `corpus` holds the documents, with their words in `postings`. `scoring` compares a `query` with each
document alone, and `ranking` scores the best ones again together with the turns around them.
"""
