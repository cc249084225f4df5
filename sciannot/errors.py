class Stale(Exception):
    """The thing has changed since the caller read it. Nothing was written. The API answers 409."""
