"""Rank texts against a query, in memory.

A document's `terms` go to the `postings`, and the rest of it to the `catalogue`. `scoring` compares a
`query` with each document alone, and `ranking` scores the best again among their neighbours.
"""
