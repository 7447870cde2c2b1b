"""How well Nucleate judges, on labelled data in a folder of the user's. docs/quality.md has the format."""
