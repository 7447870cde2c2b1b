"""Writing titles and lines for people to read."""
