"""Expanding recurrence rules in bounded time, however old or dense the rule.

`rule` parses an RRULE, `starts` expands it, `occurrence` applies an entry's exceptions, and `slots` finds the
entries that are worth expanding for a span.
"""
