"""Recall over a loaded space. `retrieval` searches its events and nodes, and is the place to start."""
