from contextlib import nullcontext
from pathlib import Path

import pytest
from django.db import connection

from sciannot.datasets.bulk import write_batches
from tests.team import Team

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite has these settings")


def pragma(text):
    with connection.cursor() as cursor:
        return cursor.execute(f"PRAGMA {text}").fetchone()[0]


@pytest.mark.parametrize("fault", [False, True])
def test_saves_are_durable_again_after_batches_and_the_log_holds_one_at_a_time(transactional_db, fault):
    project, names = Team().project, ("synchronous", "wal_autocheckpoint", "cache_size")
    usual = [pragma(name) for name in names]
    pragma("wal_checkpoint(TRUNCATE)")

    def prepared():
        yield from (letter * 2**20 for letter in "abcdefgh")
        if fault:
            raise KeyError

    with pytest.raises(KeyError) if fault else nullcontext():
        write_batches(prepared(), lambda name: project.sources.create(name=name))
    assert project.sources.count() == 8
    assert Path(f"{connection.settings_dict['NAME']}-wal").stat().st_size < 2 * 2**20
    assert [pragma(name) for name in names] == usual
    assert pragma("synchronous") == 2  # FULL
