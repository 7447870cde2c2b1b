"""The read model for recall and browsing. It asks only the store, so it is the same in both modes."""
