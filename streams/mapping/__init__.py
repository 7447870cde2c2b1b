"""Reading a team's own JSON as events, by the rules of a `[[source]]` in nucleate.toml."""
