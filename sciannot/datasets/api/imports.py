from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import PurePosixPath
from typing import Annotated, Any

import msgspec
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.handlers.wsgi import LimitedStream
from django.shortcuts import get_object_or_404
from msgspec import Meta, Struct
from rest_framework.request import Request

from extraction.errors import InputError
from extraction.formats.choices import check_options
from extraction.formats.columns import FIELDS
from extraction.formats.files import is_hidden
from sciannot.accounts.models import User
from sciannot.api import endpoint
from sciannot.datasets.importing import Choices
from sciannot.datasets.intake import Arrival
from sciannot.datasets.storage import check_size, store_upload
from sciannot.fields import Id, Line
from sciannot.jobs.api import JobStatus, describe
from sciannot.jobs.queue import start_job
from sciannot.projects.access import in_project
from sciannot.projects.changes import refuse_if_archived
from sciannot.projects.models import DIRECTOR, Project

NO_COLUMN = "-"
PASTED = "pasted text"
_Manifest = list[tuple[Annotated[str, Meta(min_length=1, max_length=1000)], Annotated[int, Meta(ge=0)]]]


class NewImport(Struct, kw_only=True):
    # What to read: `files` of a multipart request, text, an earlier preview's files, or the hub's SciEvents.
    text: str = ""
    upload: Id | None = None
    hub: bool = False
    manifest: str = ""

    preview: bool = False
    arrival: Arrival = "auto"
    take_schema: bool | None = None
    volumes: list[Line] = []
    abstract_column: Line | None = None
    title_column: Line | None = None
    id_column: Line | None = None
    year_column: Line | None = None
    venue_column: Line | None = None
    encoding: Line | None = None
    paragraphs: bool | None = None
    skip_broken: bool = False

    def choices(self) -> Choices:
        columns = {field: chosen for field in FIELDS if (chosen := getattr(self, f"{field}_column"))}
        return Choices(
            volumes=[name for names in self.volumes for name in names.replace(",", " ").split()],
            columns={field: "" if chosen == NO_COLUMN else chosen for field, chosen in columns.items()},
            encoding=self.encoding or None,
            paragraphs=bool(self.text.strip()) if self.paragraphs is None else self.paragraphs,
            skip_broken=self.skip_broken,
            arrival="training" if self.hub else self.arrival,
            take_schema=self.take_schema,
        )


@endpoint("POST", in_project(DIRECTOR), status=202)
def start_import(project: Project, user: User, request: Request, body: NewImport) -> JobStatus:
    """Import files, or preview their import, as a job.

    Send `files` as multipart/form-data beside the other fields; or JSON with `text`, with the `upload` of a
    preview's report, or with `hub`. A column named "-" reads none for that field.
    """
    refuse_if_archived(project)
    choices = body.choices()
    check_options(choices)
    args: dict[str, Any] = {"choices": msgspec.to_builtins(choices)}
    if body.hub:
        args["hub"] = True
    elif body.upload is not None:
        args["upload"] = get_object_or_404(project.uploads, pk=body.upload).pk
    else:
        args["upload"] = store_upload(project, user, _given(request.FILES.getlist("files"), body)).pk
    return describe(start_job("preview" if body.preview else "import", project, user, args))


def _given(files: Sequence[File], body: NewImport) -> Iterator[tuple[str, File]]:
    for file in files:
        check_size(str(file.name), file.size)
    yield from (
        _unbundled(files, body.manifest) if body.manifest else ((str(file.name), file) for file in files)
    )
    if body.text.strip():
        yield PASTED, ContentFile(body.text.encode())


def _unbundled(files: Sequence[File], manifest: str) -> Iterator[tuple[str, File]]:
    """The page sends many files as one, with their paths and sizes: a form would lose their folders."""
    try:
        parts = msgspec.json.decode(manifest, type=_Manifest)
    except msgspec.DecodeError as error:
        raise InputError(f"The manifest cannot be read: {error}") from error
    if len(files) != 1 or sum(size for _, size in parts) != files[0].size:
        raise InputError("The manifest does not fit the files. Did one change while it was sent?")
    for (name, size), end in zip(parts, accumulate(size for _, size in parts), strict=True):
        path = PurePosixPath(name.replace("\0", "").lstrip("/"))
        if path.name not in ("", "..") and not is_hidden(path.parts):
            files[0].seek(end - size)
            part = File(LimitedStream(files[0], size))  # type: ignore[arg-type]
            part.size = size
            yield str(path), part
