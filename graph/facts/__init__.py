"""What is true of people and things: facts, temporary states, patterns and pinned notes."""
