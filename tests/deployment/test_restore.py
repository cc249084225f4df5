"""A backup from SQLite with a folder into PostgreSQL with a bucket."""

from tests.deployment.installations import Installation


def test_a_backup_goes_from_sqlite_to_postgresql(postgresql, redis, buckets, tmp_path):
    small = Installation(tmp_path / "small")
    small.furnish()
    small.cli("backup", tmp_path / "small.zip")
    env = {"DATABASE_URL": postgresql.new_database(), "REDIS_URL": redis.url(), **buckets.new_bucket()}
    large = Installation(tmp_path / "large", **env)
    large.cli("restore", tmp_path / "small.zip")
    assert large.contents() == small.contents()
