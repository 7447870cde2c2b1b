"""The types of node as the fold keeps them, one a file."""
