"""The files of imports and exports, in Django's storage, where every worker can reach them."""

import uuid
from collections.abc import Iterable
from datetime import timedelta
from functools import partial
from pathlib import PurePosixPath
from typing import IO, cast

from django.core import files
from django.core.files.storage import default_storage
from django.utils import timezone

from extraction.errors import InputError
from extraction.formats.files import MAX_BYTES, File
from sciannot.accounts.models import User
from sciannot.datasets.models import Upload
from sciannot.jobs.models import Job
from sciannot.projects.access import require
from sciannot.projects.changes import refuse_if_archived
from sciannot.projects.models import DIRECTOR, Project

UPLOADS_KEPT = timedelta(days=1)
EXPORTS_KEPT = timedelta(days=7)


def save_file(project: Project, content: IO[bytes] | files.File) -> str:
    return default_storage.save(f"projects/{project.pk}/{uuid.uuid4().hex}", content)


def check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name} has {size / 2**30:.1f} GB, and the limit is 1 GB.")


def store_upload(project: Project, actor: User | None, given: Iterable[tuple[str, files.File]]) -> Upload:
    """`given` holds each file's path as the user knows it, which only ever labels the file."""
    require(project, actor, DIRECTOR)
    refuse_if_archived(project)
    stored = [[name, save_file(project, file), file.size] for name, file in given]
    if not stored:
        raise InputError("Choose a file, or paste some text.")
    return Upload.objects.create(project=project, files=stored)


def uploaded_files(upload: Upload) -> list[File]:
    """In the order of a folder on disk. Files with a folder in their name were not chosen one by one."""
    found = [
        File(PurePosixPath(name), size, partial(_opened, stored), named="/" not in name)
        for name, stored, size in upload.files
    ]
    return sorted(found, key=lambda file: (file.name.parts[:-1], file.name.name))


def _opened(name: str) -> IO[bytes]:
    return cast(IO[bytes], default_storage.open(name).file)


def discard_upload(upload: Upload) -> None:
    for _, stored, _ in upload.files:
        default_storage.delete(stored)
    upload.delete()


def discard_old_files() -> None:
    now = timezone.now()
    busy = Job.objects.filter(state__in=Job.UNFINISHED).values("project")
    for upload in Upload.objects.filter(created_at__lt=now - UPLOADS_KEPT).exclude(project__in=busy):
        discard_upload(upload)
    old = Job.objects.filter(kind__in=("preview", "export"), finished_at__lt=now - EXPORTS_KEPT)
    for job in old.filter(report__has_key="file"):
        default_storage.delete(job.report.pop("file"))
        job.save(update_fields=["report"])
