"""The read models: what operations read from a store and a loaded space."""
