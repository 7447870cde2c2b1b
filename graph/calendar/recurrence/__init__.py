"""When a rule repeats, and when a calendar entry takes place."""
