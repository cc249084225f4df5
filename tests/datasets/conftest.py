from datetime import timedelta

import pytest
from click.testing import CliRunner

from sciannot.cli import main


@pytest.fixture(autouse=True)
def no_heartbeat(monkeypatch):
    """A job's heartbeat has a connection of its own, which would wait in vain for the test's transaction."""
    monkeypatch.setattr("sciannot.jobs.pulse.HEARTBEAT", timedelta(hours=1))


@pytest.fixture
def run(db, monkeypatch):
    monkeypatch.setattr("sciannot.server.database.prepare_database", lambda: None)

    def run(*arguments, fails=False):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.output
        return result.stderr if fails else result.stdout

    return run
