"""mem0 and Graphiti, each in a process and an environment apart from Nucleate's, with a stub for a model."""
