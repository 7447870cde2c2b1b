"""Reading what a message says: its acts, names, claims and stances."""
