"""Fill the disk under a product that is in use. test_faults.py gives it a small temporary folder to fill."""

import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tests.deployment.cluster import Cluster
from tests.deployment.load import IMPORTED, Load
from tests.deployment.services import PATIENCE, PostgreSQL, Redis
from tests.product import Product, wait_for

DISK = Path(tempfile.gettempdir())


@contextmanager
def full():
    try:
        with suppress(OSError), (DISK / "filler").open("wb", buffering=0) as filler:
            while True:
                filler.write(bytes(2**20))
        yield
    finally:
        (DISK / "filler").unlink()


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
                load.await_failures()
            time.sleep(5)
            upload = {"text": "A text. " * 5000}
            status, answer = product.api("POST", "/api/projects/acl/imports/", upload, load.director)
            assert status == 503 and "disk is full" in answer["detail"], (status, answer)
        for service in services:
            if service.process.poll() is not None:  # as `restart: unless-stopped` does
                service.start()

        load.await_saves()
        ended = load.await_end(job)
        print(f"The import ended as {ended['state']}: {ended['error']}")
        assert ended["state"] == "done" or "disk is full" in ended["error"], ended
        assert load.stored("full") in [{"queued": IMPORTED}, *[{}] * (ended["state"] == "failed")]
        assert load.await_end(load.start_import("full"))["state"] == "done"
        assert load.stored("full") == {"queued": IMPORTED}
        wait_for(lambda: product.api("GET", "/healthz")[0] == 200, PATIENCE)


if __name__ == "__main__":
    main(sys.argv[1])
