"""What every feature is built on: a space, its nodes, and the step that folds one event."""
