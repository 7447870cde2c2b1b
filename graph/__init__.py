"""The pure fold from events to a graph, the context read from it, and the stores that keep it."""
