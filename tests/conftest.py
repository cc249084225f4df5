import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import expect

# Playwright runs an event loop in the test's thread, which Django mistakes for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
# The tests fill every core, and two threads of torch that wait for each other are then slower than one.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# A GPU changes the default preset and is not repeatable. test_gpu.py says how to test with one.
os.environ.setdefault("CUDA_VISIBLE_DEVICES", "")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# As long as Playwright waits for anything else. Its five seconds may run out on a slow machine.
expect.set_options(timeout=30_000)

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the public corpora in ../shared/data are absent")
    return SHARED_DATA


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    quiet = [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
    ]
    return browser_type_launch_args | {"executable_path": shutil.which("chromium"), "args": quiet}


@pytest.fixture(scope="session")
def browser_context_args(browser_context_args):
    return browser_context_args | {"viewport": {"width": 1366, "height": 768}}


@pytest.fixture
def team(db):
    from tests.team import Team

    return Team()
