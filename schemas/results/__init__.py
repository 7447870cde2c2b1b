"""What the read operations return."""
