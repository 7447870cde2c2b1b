"""The graph's nodes and edges, as readers see them."""
