"""The operations of `Memory`, a file for each concern."""
