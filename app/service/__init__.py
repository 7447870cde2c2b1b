"""What `serve` and `mcp` share: a memory that many callers can use at once, and its background tasks."""
