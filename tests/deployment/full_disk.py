"""Fill the disk under a product that is in use. test_faults.py gives it a small temporary folder to fill."""

import sqlite3
import sys
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from tests.deployment.cluster import Cluster
from tests.deployment.load import IMPORTED, Load
from tests.deployment.services import PostgreSQL, Redis
from tests.product import Product, wait_for

DISK = Path(tempfile.gettempdir())


def fill():
    with suppress(OSError), (DISK / "filler").open("ab", buffering=0) as filler:
        while True:
            filler.write(bytes(2**20))


@contextmanager
def full():
    try:
        fill()
        yield
    finally:
        (DISK / "filler").unlink()


def take_the_room_in_the_log(product):
    """Else saves may go on for ever in what SQLite's log has grown to."""
    with (
        suppress(sqlite3.OperationalError),
        closing(sqlite3.connect(product.home / "sciannot.sqlite3", timeout=30)) as db,
    ):
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    fill()


def restart_stopped(services):
    """As `restart: unless-stopped` does. PostgreSQL may give up only after there is room again."""
    for service in services:
        if service.process.poll() is not None:
            service.start()


def main(size):
    with ExitStack() as stack:
        if size == "embedded":
            product, services = Product(DISK / "product"), []
        else:
            services = [stack.enter_context(service) for service in (PostgreSQL(), Redis())]
            product = Cluster(DISK / "product", *services)
        load = stack.enter_context(Load(stack.enter_context(product)))
        job = load.start_import("full")
        with full():
            if size == "embedded":  # PostgreSQL may have room for them in files that it has made already
                load.await_failures(meanwhile=lambda: take_the_room_in_the_log(product))
            time.sleep(5)
            fill()  # with what the import and the database have freed since
            upload = {"text": "A text. " * 5000}
            status, answer = product.api("POST", "/api/projects/acl/imports/", upload, load.director)
            assert status == 503 and "disk is full" in answer["detail"], (status, answer)

        load.await_saves(meanwhile=lambda: restart_stopped(services))
        ended = load.await_end(job)
        print(f"The import ended as {ended['state']}: {ended['error']}")
        assert ended["state"] == "done" or "disk is full" in ended["error"], ended
        assert load.stored("full") in [{"queued": IMPORTED}, *[{}] * (ended["state"] == "failed")]
        assert load.await_end(load.start_import("full"))["state"] == "done"
        assert load.stored("full") == {"queued": IMPORTED}
        wait_for(lambda: product.api("GET", "/healthz")[0] == 200)


if __name__ == "__main__":
    main(sys.argv[1])
