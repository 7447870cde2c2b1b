"""Where spaces are kept. A store knows rows, never the types of node, so a new type changes nothing here."""
