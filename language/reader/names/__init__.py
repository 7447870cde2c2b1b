"""Find the people, places, projects, events and interests that a message names."""

from nucleate.language.reader.names.find import names_in
from nucleate.language.reader.names.keys import Name, key_of, phrases_in
from nucleate.language.reader.names.lexicon import Kind

__all__ = ["Kind", "Name", "key_of", "names_in", "phrases_in"]
