"""Long work as a series of short transactions, between which annotators' saves get their turn."""

import time
from collections.abc import Iterable, Iterator
from itertools import batched

from django.db import connection

BATCH = 100
"""How many documents are changed, one by one, in a transaction."""


def batches[Item](items: Iterable[Item], size: int = BATCH) -> Iterator[list[Item]]:
    return map(list, batched(items, size, strict=False))


def paced[Item](transactions: Iterable[Item]) -> Iterator[Item]:
    """Pause now and then. SQLite keeps no queue for its lock: a waiting save only tries again every 0.1 s."""
    rested = time.monotonic()
    for each in transactions:
        if connection.vendor == "sqlite" and time.monotonic() - rested > 0.3:
            time.sleep(0.11)
            rested = time.monotonic()
        yield each
