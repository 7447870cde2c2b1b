"""What each clause of an English message does: state a task, finish one, tell of trouble, and so on."""
