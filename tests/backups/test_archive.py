"""The backup file, and the daily backups."""

import os
import shutil
import threading
import time
import zipfile
from contextlib import suppress
from datetime import timedelta

import msgspec
import pytest
from django.db import connection
from django.utils import timezone

from extraction.errors import InputError
from sciannot.backups import archive, automatic, tables
from sciannot.backups.archive import MANIFEST, checked_backup, write_backup
from sciannot.backups.automatic import back_up_daily
from sciannot.jobs.models import Job
from sciannot.jobs.queue import start_job
from sciannot.projects.models import Project
from tests.team import Team
from tests.workflow.samples import queue

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def team(settings, tmp_path):
    settings.HOME, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"
    team = Team()
    queue(team, 3)
    return team


def test_work_goes_on_during_a_backup_and_none_of_it_gets_in(team, tmp_path, monkeypatch):
    def annotate():
        team.annotator.take()
        connection.close()

    def read_after_a_claim(table, read=tables.read_batches):
        if not claim.ident:
            claim.start()
            claim.join()
        return read(table)

    claim = threading.Thread(target=annotate)
    monkeypatch.setattr(tables, "read_batches", read_after_a_claim)
    write_backup(tmp_path / "b.zip")
    assert team.project.assignments.count() == 1
    with zipfile.ZipFile(tmp_path / "b.zip") as backup:
        assert not [name for name in backup.namelist() if "workflow_assignment" in name]
        documents = msgspec.msgpack.decode(backup.read("tables/corpus_document/0.msgpack"))
    assert ["queued" in row for row in documents] == [True] * 3


def test_a_damaged_foreign_or_later_file_is_refused(team, tmp_path):
    def refusal(content=None, **members):
        path = tmp_path / "bad.zip"
        with zipfile.ZipFile(path, "w") as file:
            for name, data in members.items():
                file.writestr(name, data)
        if content is not None:
            path.write_bytes(content)
        with pytest.raises(InputError) as caught, checked_backup(path):
            pass
        return str(caught.value)

    write_backup(tmp_path / "b.zip")
    whole = (tmp_path / "b.zip").read_bytes()
    with checked_backup(tmp_path / "b.zip") as (backup, manifest):
        inside = backup.getinfo("tables/corpus_document/0.msgpack").header_offset + 90
    flipped = whole[:inside] + bytes([whole[inside] ^ 1]) + whole[inside + 1 :]
    for content in (b"", whole[: len(whole) // 2], flipped):
        assert "not a whole SciAnnot backup" in refusal(content)
    assert "not a whole SciAnnot backup" in refusal(**{"train.json": "[]"})
    assert "path traversal" in refusal(
        **{MANIFEST: msgspec.json.encode(manifest), "files/../secret-key": "x"}
    )
    manifest.members = 0
    manifest.migrations.append(("corpus", "9999_later"))
    assert "later release" in refusal(**{MANIFEST: msgspec.json.encode(manifest)})


def test_a_backup_that_would_fill_the_disk_stops_and_keeps_the_last_one(team, tmp_path, monkeypatch):
    write_backup(tmp_path / "out.zip")
    last = (tmp_path / "out.zip").read_bytes()
    monkeypatch.setattr(archive, "SPARE_BYTES", shutil.disk_usage(tmp_path).total)
    with pytest.raises(OSError, match="no room"):
        write_backup(tmp_path / "out.zip")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [last]


def test_one_backup_is_made_each_day_and_seven_are_kept(team, tmp_path):
    back_up_daily()
    assert not list((tmp_path / "backups").iterdir())
    Project.objects.update(created_at=timezone.now() - timedelta(days=9))
    back_up_daily()
    (first,) = (tmp_path / "backups").iterdir()
    back_up_daily()
    assert list((tmp_path / "backups").iterdir()) == [first]

    for day in range(1, 8):
        old = shutil.copy(first, first.with_name(f"daily-2020010{day}-000000.zip"))
        os.utime(old, (0, time.time() - 25 * 3600))
    first.unlink()
    back_up_daily()
    kept = sorted(path.name for path in (tmp_path / "backups").iterdir())
    assert len(kept) == 7 and kept[0] == "daily-20200102-000000.zip" and kept[-1] >= first.name


def test_two_workers_make_one_daily_backup(team, tmp_path, monkeypatch):
    def write_while_another_looks(path):
        written.append(path)
        if not other.ident:
            other.start()
            other.join(0.2)
        path.touch()

    written, other = [], threading.Thread(target=lambda: (back_up_daily(), connection.close()))
    monkeypatch.setattr(automatic, "write_backup", write_while_another_looks)
    Project.objects.update(created_at=timezone.now() - timedelta(days=9))
    back_up_daily()
    other.join()
    assert len(written) == 1


def test_any_json_that_the_database_took_is_backed_up_and_comes_back(team, tmp_path):
    odd = {"year": 10**30, "nothing": None}
    if connection.vendor == "sqlite":
        odd["folder"] = os.fsdecode(b"donn\xe9es")
    start_job("export", team.project, None, odd, inline=True)
    write_backup(tmp_path / "b.zip")
    Job.objects.all().delete()
    with checked_backup(tmp_path / "b.zip") as (backup, _):
        tables.write_batch(Job, backup.read("tables/jobs_job/0.msgpack"))
    assert Job.objects.get().args == odd


def test_damage_to_the_list_of_members_is_refused_or_harmless(team, tmp_path):
    def members():
        with checked_backup(path) as (backup, _):
            return {name: backup.read(name) for name in backup.namelist()}

    path = tmp_path / "b.zip"
    write_backup(path)
    whole, right = path.read_bytes(), members()
    with zipfile.ZipFile(path) as backup:
        third = whole.rindex(backup.namelist()[2].encode()) - zipfile.sizeCentralDir
    for place in [*range(third, third + zipfile.sizeCentralDir), *range(-zipfile.sizeEndCentDir, 0)]:
        damaged = bytearray(whole)
        damaged[place] ^= 0xFF
        path.write_bytes(damaged)
        with suppress(InputError):
            assert members() == right


def test_a_backup_replaces_only_a_backup_and_never_lies_among_the_stored_files(team, tmp_path):
    with zipfile.ZipFile(tmp_path / "corpus.zip", "w") as corpus:
        corpus.writestr("train.json", "[]")
    with pytest.raises(InputError, match="is no backup, so it is left alone"):
        write_backup(tmp_path / "corpus.zip")
    (tmp_path / "files").mkdir()
    with pytest.raises(InputError, match="would copy itself"):
        write_backup(tmp_path / "files" / "b.zip")
