"""What the rules that keep the graph in order share: the rewrites, and the indexes that they look in."""
