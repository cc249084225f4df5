"""Backups between SQLite with a folder and PostgreSQL with a bucket."""

from tests.deployment.cluster import Cluster
from tests.deployment.installations import Installation

_LASTING = ("projects.Project", "corpus.Document", "corpus.Revision", "workflow.Assignment", "workflow.Rate")


def test_a_backup_goes_from_sqlite_to_postgresql_and_on_to_either(postgresql, redis, buckets, tmp_path):
    small = Installation(tmp_path / "small")
    token = small.furnish()
    small.cli("backup", tmp_path / "small.zip")
    cluster = Cluster(tmp_path / "cluster", postgresql, redis, buckets.new_bucket())
    large = Installation(tmp_path / "large", **cluster.env)
    large.cli("restore", tmp_path / "small.zip")
    assert large.contents() == small.contents()

    with cluster:
        assert "Stop the server" in large.refused("restore", "--replace", tmp_path / "small.zip")
        # The token still works, and new rows get ids after the restored ones.
        assert cluster.api("POST", "/api/projects/", {"name": "Later"}, token)[0] == 201
        large.cli("backup", tmp_path / "large.zip")
    held = large.contents()
    assert held["projects.Project"][0] == 2

    for target in (small, large):
        target.cli("project", "create", "newer")
        target.cli("restore", "--replace", tmp_path / "large.zip")
    restored = large.contents()
    assert restored == small.contents()
    for kind in (*_LASTING, "search", "models/1/weights.zip"):
        assert restored[kind] == held[kind], kind
