class InputError(Exception):
    """A fault in what the user gave us. The message is written for them and is shown as it stands."""
