"""The backups that nobody asks for: each day, before migrating, and before a restore replaces the data."""

import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.utils import timezone
from filelock import BaseFileLock, FileLock

from sciannot.backups.archive import write_backup
from sciannot.projects.models import Project

_STAMP = "%Y%m%d-%H%M%S"


def _folder() -> Path:
    folder = settings.HOME / "backups"
    folder.mkdir(exist_ok=True)
    return folder


def _kept(occasion: str) -> list[Path]:
    return sorted(_folder().glob(f"{occasion}-*.zip"))


def _turn() -> BaseFileLock:
    return FileLock(settings.HOME / "backup.lock", is_singleton=True)


def back_up(occasion: str) -> Path:
    """Write a backup into the home folder, and only then drop the oldest of its kind."""
    with _turn():
        for abandoned in _folder().glob(f".{occasion}-*.partial"):
            shutil.rmtree(abandoned)
        path = _folder() / f"{occasion}-{timezone.now():{_STAMP}}.zip"
        write_backup(path)
        for old in _kept(occasion)[: -settings.BACKUPS_KEPT]:
            old.unlink()
    return path


def back_up_daily() -> None:
    """Back up if the last daily backup, or before any the first project, is a day old."""
    with _turn():
        if kept := _kept("daily"):
            since = datetime.fromtimestamp(kept[-1].stat().st_mtime, UTC)
        else:
            since = min(Project.objects.values_list("created_at", flat=True), default=timezone.now())
        if settings.BACKUPS_KEPT and timezone.now() - since >= timedelta(days=1):
            back_up("daily")
