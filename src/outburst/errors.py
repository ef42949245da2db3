"""The errors that a user's input can cause."""

from outburst.language import Message


class InputError(ValueError):
    """Input was refused. The message names the cause and the way out; the command line exits with 2."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


class NotFoundError(InputError):
    """The workspace has no such record."""


class ConflictError(InputError):
    """The workspace is no longer as the caller saw it."""


class UnavailableError(InputError):
    """The workspace cannot be read or written."""
