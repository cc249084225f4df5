"""`sciannot backup` and `restore`, and the backup before an upgrade."""

import stat
import zipfile

import pytest
from filelock import FileLock

from tests.deployment.installations import Installation


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("original"))
    installation.furnish()
    installation.backup = installation.folder / "new folder" / "Sicherung ä.zip"
    installation.cli("backup", installation.backup)
    installation.held = installation.contents()
    return installation


def test_a_restored_installation_holds_the_same_rows_files_and_search_index(original, tmp_path):
    assert stat.S_IMODE(original.backup.stat().st_mode) == 0o600
    assert list(original.backup.parent.iterdir()) == [original.backup]
    assert original.held["corpus.Document"][0] == 60 and original.held["search"]
    assert "models/1/weights.zip" in original.held

    copy = Installation(tmp_path)
    assert "nothing to back up" in copy.refused("backup", original.backup)
    copy.cli("restore", original.backup)
    assert copy.contents() == original.held


def test_data_is_replaced_only_when_asked_and_is_backed_up_first(original, tmp_path):
    other = Installation(tmp_path)
    other.cli("project", "create", "newer")
    (other.home / "files").mkdir()
    (other.home / "files" / "newer").write_text("newer")
    before = other.contents()
    assert "--replace" in other.refused("restore", original.backup)
    with FileLock(other.home / "serve.lock"):
        assert "Stop the server" in other.refused("restore", "--replace", original.backup)

    kept = other.cli("restore", "--replace", original.backup).split(" is in ")[1]
    assert other.contents() == original.held
    other.cli("restore", "--replace", kept)
    assert other.contents() == before


def test_a_backup_replaces_no_other_kind_of_file(original):
    assert "left alone" in original.refused("backup", original.home / "sciannot.sqlite3")


def test_an_upgrade_is_preceded_by_a_backup_that_this_release_restores(original, tmp_path):
    old, new = Installation(tmp_path / "old"), Installation(tmp_path / "new")
    old.cli("restore", original.backup)
    old.shell("from django.core.management import call_command; call_command('migrate', 'axes', '0009')")
    old.cli("project", "create", "after")
    (backup,) = (old.home / "backups").glob("before-upgrade-*.zip")
    with zipfile.ZipFile(backup) as archive:
        assert b"0010_accessattemptexpiration" not in archive.read("sciannot-backup.json")
    new.cli("restore", backup)
    assert new.contents() == original.held
