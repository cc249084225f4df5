"""Import, and its preview: read everything, decide each record's fate, and only then store."""

from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from extraction.errors import InputError
from extraction.events import SCIEVENTS, Document, Schema
from extraction.formats import records
from extraction.formats.reading import Options, Reading, Record
from sciannot.accounts.models import User
from sciannot.corpus.models import Revision, Source
from sciannot.datasets import staging
from sciannot.datasets.bulk import write_batches
from sciannot.datasets.intake import RULES, Admitted, Arrival, Intake, Outcome
from sciannot.datasets.notes import Group, Notes
from sciannot.datasets.spool import Spool, SpooledRecords
from sciannot.pacing import batches, paced
from sciannot.projects.access import require
from sciannot.projects.changes import audit, changing, refuse_if_archived
from sciannot.projects.models import DIRECTOR, Project
from sciannot.schemas.models import SchemaVersion
from sciannot.schemas.versions import new_version

Progress = Callable[[int, int, str], None]
_FIRST = 5


class Choices(Options, kw_only=True):
    """How the files are read, and what their annotations become."""

    arrival: Arrival = "auto"
    # None takes an ontology.json among the files, if the project is empty and has the default schema.
    take_schema: bool | None = None


class Glimpse(Struct):
    doc_id: str
    title: str
    year: int | None
    text: str
    events: int


class ImportReport(Struct):
    added: int = 0
    # Documents that were waiting in the queue, and took their events from the files.
    updated: int = 0
    events: int = 0
    outcomes: dict[Outcome, int] = {}
    first: list[Glimpse] = []
    notes: list[Group] = []
    sources: list[records.Source] = []
    dropped: dict[str, int] = {}
    took_schema: bool = False
    may_take_schema: bool = False
    # Whether the project may take a schema, and the files have event types that its own lacks.
    suggests_schema: bool = False


class Import:
    """Call `read` or `take`, and then `preview` or `store`."""

    def __init__(self, project: Project, actor: User | None, choices: Choices, progress: Progress) -> None:
        require(project, actor, DIRECTOR)
        refuse_if_archived(project)
        self.report, self.notes = ImportReport(), Notes()
        self._project, self._actor, self._choices, self._progress = project, actor, choices, progress
        self._spool = SpooledRecords([])
        self._ontology: Schema | None = None

    def read(self, reading: Reading) -> None:
        def watched() -> Iterator[Record]:
            for record in reading:
                self._progress(reading.position, 2 * reading.size, f"Reading {record.file}")
                yield record

        try:
            self.take(watched())
        finally:
            self._ontology = reading.ontology
            self.report.sources = [source for source in reading.report.sources if not source.schema]
            self.report.dropped = reading.report.dropped()
            for each in reading.report.left_out:
                self.notes.add("broken" if each.broken else "left_out", each.reason, each.file, each.place)
            self.report.notes = self.notes.groups()

    def take(self, found: Iterable[Record]) -> None:
        self._spool = SpooledRecords(found)

    def preview(self) -> None:
        for _ in self._admitted(self._schema(None), None):
            pass

    def store(self, source: Source) -> None:
        """If an earlier attempt has published `source`, only what it left undone is done."""
        project, resumed = self._project, staging.is_published(source)
        schema, version = self._schema(source), project.schema
        if schema != version.schema:
            version = new_version(schema, self._actor, version, note=f"Taken from {source.name}")
        stage, waiting = staging.Stage(source, version), Spool(Admitted)

        def new() -> Iterator[staging.Packed]:
            for each in self._admitted(schema, source):
                if each.waiting:
                    waiting.add(each)
                elif not resumed:
                    yield stage.pack(each)

        write_batches(batches(new(), staging.BATCH), stage.add)
        if not resumed:
            self._commit(source, version)
        staging.publish(source)
        for batch in paced(batches(waiting, 50)):
            staging.annotate_waiting(source, version, batch)

    def _commit(self, source: Source, version: SchemaVersion) -> None:
        project, report = self._project, self.report
        with changing(project, self._actor, DIRECTOR):
            if report.took_schema:
                self._check_unannotated(source)
                project.schema = version
                project.save(update_fields=["schema"])
            audit(
                project,
                self._actor,
                "imported",
                f"{source.name}: {report.added + report.updated:,} documents",
            )

    def _schema(self, own: Source | None) -> Schema:
        """The schema that the records are checked against, which becomes the project's."""
        present, wanted = self._project.schema, self._choices.take_schema
        self.report.may_take_schema = not self._is_annotated(own)
        if wanted is None:
            fresh = present.schema == SCIEVENTS and not self._project.documents.exists()
            wanted = fresh and self._ontology is not None and self._choices.arrival != "training"
        if not wanted:
            return present.schema
        self._check_unannotated(own)
        schema = self._ontology or Schema.from_events(
            e for record in self._spool for e in record.document.events
        )
        if not schema.event_types:
            raise InputError("The files have no events and no ontology.json to take a schema from.")
        schema.check()
        self.report.took_schema = schema != present.schema
        return schema

    def _is_annotated(self, own: Source | None) -> bool:
        revisions = Revision.objects.filter(document__project=self._project)
        others = revisions.exclude(document__source=own) if own else revisions
        return others.exists() or self._project.assignments.exists()

    def _check_unannotated(self, own: Source | None) -> None:
        if self._is_annotated(own):
            raise InputError("The project has annotations already. Change its schema on the Schema page.")

    def _admitted(self, schema: Schema, own: Source | None) -> Iterator[Admitted]:
        report, size = self.report, self._spool.size

        def watched() -> Iterator[Record]:
            for number, record in enumerate(self._spool):
                self._progress(size + number, 2 * size, "Storing" if own else "Checking")
                yield record

        for each in Intake(self._project, schema, self._choices.arrival, self.notes, own).admit(watched()):
            document = each.document
            report.added += not each.waiting
            report.updated += bool(each.waiting)
            report.events += len(document.events)
            report.outcomes[each.outcome] = report.outcomes.get(each.outcome, 0) + 1
            if len(report.first) < _FIRST:
                head = document.doc_id, document.title[:300], document.year, document.text[:300]
                report.first.append(Glimpse(*head, len(document.events)))
            yield each
        report.notes = self.notes.groups()
        foreign = any(group.reason == RULES["event_type"] for group in report.notes)
        report.suggests_schema = report.may_take_schema and foreign


def store_documents(
    project: Project,
    documents: Iterable[Document],
    actor: User | None = None,
    *,
    arrival: Arrival = "auto",
    split: str | None = None,
    name: str = "documents",
) -> ImportReport:
    """Import documents that are already in memory. Those without events join the queue."""
    importing = Import(project, actor, Choices(arrival=arrival), lambda *_: None)
    origin = records.Source(name, split=split)
    importing.take(Record(document, origin, name, f"record {n}") for n, document in enumerate(documents, 1))
    source = Source.objects.create(project=project, name=name, training_only=arrival == "training")
    try:
        importing.store(source)
    finally:
        staging.settle(source)
    return importing.report
