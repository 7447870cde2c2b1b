"""The optional language model. It reads the store and writes only `annotation` events, beside the fold."""
