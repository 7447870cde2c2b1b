"""From format 1 to format 2. Format 1 stored no Readings, and its reader can no longer be run.

`traces` collects what that reader's intents left in the graph and the signals. `records` turns that into
records on the events, and `spaces` stores those.
"""
