"""The people, places and things that events name."""
