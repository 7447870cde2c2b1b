"""Forgetting events, and erasing a space."""
