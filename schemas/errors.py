"""The root of the errors that Nucleate raises on purpose."""


class NucleateError(Exception):
    """Its message names the cause and the way out, and holds no secret."""
