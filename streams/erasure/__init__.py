"""Forgetting events, and erasing a space.

`selection` and `retention` choose the events, `forgetting` replaces them with tombstones, and `redaction`
blanks the signals and rejects that `provenance` traces to them. `purge` is the commit, and erases a space.
"""
