"""Ranking texts against a query, in memory. `ranking.rank` is the entry point.

The `corpus` holds the documents, with their words in `postings`. `scoring` compares a `query` with each
document alone, and `ranking` scores the best ones again together with the turns around them.
"""
