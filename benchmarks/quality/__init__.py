"""How well Nucleate judges, on labelled data in a folder of the user's. docs/benchmarks.md has the format."""
