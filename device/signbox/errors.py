"""The one error that users see."""


class SignboxError(Exception):
    """A fault that the user can mend. The message is one line that names the cause."""
