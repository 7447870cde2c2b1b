"""What both modes run. Start at `processor`, which turns a batch of events into one commit.

It checks each event with `admission`, folds it in a space's `unit_of_work`, and gets spaces from `cache`.
`log` is what a writer appends to, and `embedded` is the log that folds in the caller's thread.
"""
