"""Named versions of the dataset that never change."""

import hashlib
import re
import tempfile
import zipfile
from typing import IO

from django.core.files.storage import default_storage
from msgspec import Struct

from extraction.errors import InputError
from sciannot.corpus.models import Document
from sciannot.datasets.card import Card
from sciannot.datasets.exporting import Export, ExportReport, into_archive
from sciannot.datasets.importing import Progress
from sciannot.datasets.models import Release
from sciannot.datasets.storage import save_file
from sciannot.fields import Line, Text
from sciannot.jobs.models import Job
from sciannot.projects.changes import audit, changing
from sciannot.projects.models import DIRECTOR, Project


class NewRelease(Struct):
    name: Line
    licence: Line
    description: Text = ""


def check_release(project: Project, wanted: NewRelease) -> None:
    if not re.fullmatch(r"\w[-\w.]{0,49}", wanted.name, re.ASCII):
        raise InputError(f"{wanted.name!r} cannot name a release: use up to 50 letters, digits, ., - and _.")
    if not wanted.licence.strip():
        raise InputError("Name the licence of the annotations, such as CC-BY-4.0.")
    if project.releases.filter(name=wanted.name).exists():
        raise InputError(f"The release {wanted.name} exists already, and never changes. Choose another name.")
    if not project.documents.filter(state=Document.State.ACCEPTED).exists():
        raise InputError("No document has been accepted yet, so there is nothing to release.")


def make_release(job: Job, wanted: NewRelease, progress: Progress) -> Release:
    """Safe to repeat: the row is written last."""
    project = job.project
    if made := project.releases.filter(job=job).first():
        return made
    check_release(project, wanted)
    with tempfile.TemporaryFile() as file:
        report = _write(file, project, wanted, progress)
        size, checksum = file.tell(), _sha256(file)
        archive = save_file(project, file)
    try:
        with changing(project, job.created_by, DIRECTOR, even_archived=True):
            check_release(project, wanted)
            audit(project, job.created_by, "made a release", wanted.name)
            return project.releases.create(
                name=wanted.name,
                licence=wanted.licence,
                documents=sum(report.splits.values()),
                events=report.events,
                archive=archive,
                size=size,
                sha256=checksum,
                job=job,
            )
    except BaseException:
        default_storage.delete(archive)
        raise


def _write(file: IO[bytes], project: Project, wanted: NewRelease, progress: Progress) -> ExportReport:
    export, card = Export(project, progress), Card(project)
    with into_archive(file) as create:
        report = export.write("scievents", create, card.see)
        with create("README.md") as readme:
            readme.write(card.text(project, wanted.name, wanted.licence, wanted.description).encode())
    with zipfile.ZipFile(file, "a") as archive:
        sums = "".join(f"{_sha256(archive.open(name))}  {name}\n" for name in archive.namelist())
        member = zipfile.ZipInfo("SHA256SUMS", archive.infolist()[0].date_time)
        member.external_attr = 0o644 << 16
        archive.writestr(member, sums)
    return report


def _sha256(file: IO[bytes]) -> str:
    file.seek(0)
    return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
