import errno

from django.db import InterfaceError, OperationalError

OUTAGE = "The server's database is not answering, or its disk is full."


class Stale(Exception):
    """The thing has changed since the caller read it. Nothing was written. The API answers 409."""


def is_outage(error: BaseException | None) -> bool:
    """Whether the fault is the machine's, so that the same call may succeed later. The answer is 503."""
    no_room = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    return no_room or isinstance(error, OperationalError | InterfaceError)
