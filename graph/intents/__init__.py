"""What the rules about intents share: reading a message for them, their life cycle, and their times."""
