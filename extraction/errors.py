class InputError(Exception):
    """A fault in what the user gave us. The message is written for them and is shown as it stands."""


class Missing(InputError):
    """Language data that is not installed. The message has the command that installs it."""
