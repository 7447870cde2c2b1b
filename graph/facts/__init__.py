"""What holds of people and things: facts, passing states, patterns and pins."""
