from datetime import timedelta

import pytest


@pytest.fixture(autouse=True)
def no_heartbeat(monkeypatch):
    """A job's heartbeat has a connection of its own, which would wait in vain for the test's transaction."""
    monkeypatch.setattr("sciannot.jobs.pulse.HEARTBEAT", timedelta(hours=1))
