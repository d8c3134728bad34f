"""The two failures that reach a user. A bot's fault is neither: it is a result."""


class InputError(Exception):
    """A file, flag or name that the user must correct. The message says which and how."""


class RefereeError(Exception):
    """The referee or its machine failed. No bot is blamed for it."""
