"""The context window: what an assistant should have in mind, read without a query."""
