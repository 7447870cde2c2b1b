"""Moving events through the fold: the processor, and the embedded and clustered ways to feed it."""
