"""Exports of the accepted documents, as they stood when the export began."""

import tempfile
import time
import zipfile
from array import array
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from django.db.models import Count
from msgspec import Struct
from msgspec.structs import replace

from extraction import events as event_model
from extraction.errors import InputError
from extraction.formats.dataset import Create, write_dataset
from extraction.formats.records import PREDICTED_KEY
from sciannot.corpus.models import Document, Revision
from sciannot.datasets.importing import Progress
from sciannot.pacing import batches
from sciannot.projects.models import Project

State = Document.State
Watch = Callable[[str, event_model.Document, Revision], event_model.Document]


class ExportReport(Struct):
    format: str
    splits: dict[str, int]
    events: int
    left_out: dict[str, int]
    lost: dict[str, int]


def left_out(project: Project) -> dict[str, int]:
    """How many documents an export leaves out, by their state."""
    rows = project.documents.exclude(state__in=(State.ACCEPTED, State.STAGED)).values_list("state")
    counts = dict(rows.annotate(Count("pk")))
    return {str(state.label): counts[state] for state in State if state in counts}


class Export:
    """One query fixes each document's revision, and revisions never change, so no lock is held."""

    def __init__(self, project: Project, progress: Progress) -> None:
        project.refresh_from_db()
        self.version, self._progress = project.schema, progress
        # Arrays, since ids kept from among so many rows would leave the heap in pieces, and slow all that follows.
        self._revisions = {split: array("q") for split in Document.Split.values}
        accepted = (
            project.documents.filter(state=State.ACCEPTED).order_by("pk").values_list("split", "accepted")
        )
        for split, revision in accepted.iterator():
            self._revisions[split].append(revision)
        self._left_out = left_out(project)
        self.size = sum(map(len, self._revisions.values()))
        self._written = self._events = 0

    def write(self, format_: str, create: Create, watch: Watch | None = None) -> ExportReport:
        """`watch` sees each document, and returns what is written of it."""
        splits = {split: self._documents(split, watch) for split in self._revisions}
        lost = write_dataset(format_, splits, self.version.schema, create)
        sizes = {split: len(revisions) for split, revisions in self._revisions.items()}
        return ExportReport(format_, sizes, self._events, self._left_out, lost)

    def _documents(self, split: str, watch: Watch | None) -> Iterator[event_model.Document]:
        fields = ("kind", "schema", "packed", "document__packed", "document__annotator", "origins")
        for ids in batches(self._revisions[split], 500):
            self._progress(self._written, self.size, f"Writing {split}")
            revisions = Revision.objects.select_related("document").only(*fields).in_bulk(ids)
            for revision in map(revisions.__getitem__, ids):
                document = replace(revision.document.content, events=revision.exported(self.version))
                self._written += 1
                self._events += len(document.events)
                document = watch(split, document, revision) if watch else document
                document.extra.pop(PREDICTED_KEY, None)  # or it would import again as suggestions
                yield document


@contextmanager
def into_archive(file: IO[bytes]) -> Iterator[Create]:
    with zipfile.ZipFile(file, "w") as archive:

        def create(name: str) -> IO[bytes]:
            member = zipfile.ZipInfo(name, time.localtime()[:6])
            member.compress_type, member.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
            member.compress_level = 1
            return archive.open(member, "w", force_zip64=not name.endswith((".txt", ".ann")))

        yield create


@contextmanager
def into_folder(folder: Path) -> Iterator[Create]:
    """Files that appear in `folder` only once all are complete. They replace files, but never a folder."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".") as draft:

        def create(name: str) -> IO[bytes]:
            path = Path(draft, name)
            if (taken := folder / Path(name).parts[0]).is_dir():
                raise InputError(f"{taken} is a folder already. Export into an empty folder.")
            path.parent.mkdir(exist_ok=True)
            return path.open("xb")

        yield create
        for path in list(Path(draft).iterdir()):
            path.replace(folder / path.name)
