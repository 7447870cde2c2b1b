"""Calendar entries, their occurrences and their clashes."""
