"""Writing an import in short transactions: first unseen, as staged documents, and then in the open.

Until the first document is published, a failure removes them all; after that, it publishes the rest.
"""

from collections.abc import Iterator, Sequence

from django.db import connection
from django.db.models import Case, OuterRef, Q, Subquery, Value, When
from django.utils import timezone
from msgspec.structs import replace

from sciannot.corpus.models import Document, Revision, Source, Suggestion, pack_content, pack_events
from sciannot.corpus.splits import draw_splits, give_split
from sciannot.datasets.bulk import batches, insert, paced
from sciannot.datasets.index import Indexer, Line, full_text, index_document
from sciannot.datasets.intake import FINISHED, TRAINING_PREFIX, Admitted
from sciannot.datasets.models import Entry, FullText
from sciannot.projects.changes import changing
from sciannot.schemas.models import SchemaVersion

BATCH = 500
State = Document.State


class Stage:
    """Takes the new documents of one source, whose events are in the names of `version`."""

    def __init__(self, source: Source, version: SchemaVersion) -> None:
        self._source, self._project, self._version = source, source.project, version
        self._indexer = Indexer(self._project, version)

    def add(self, batch: Sequence[Admitted]) -> None:
        source, now = self._source, timezone.now()
        counted = [] if source.training_only else batch
        shown = [
            each.document if each.outcome in FINISHED else replace(each.document, events=())
            for each in counted
        ]
        lines, texts = self._indexer.lines(shown), list(map(full_text, shown))
        contents = [pack_content(each.document) for each in batch]
        events = [pack_events(each.document.events) for each in batch]
        names = [TRAINING_PREFIX * source.training_only + each.document.doc_id for each in batch]
        with changing(self._project, None):
            stamp = Document._meta.get_field("accepted_at").get_db_prep_save(now, connection)
            insert(
                Document(project=self._project, source=source, state=State.STAGED),
                (
                    "doc_id",
                    "text_hash",
                    "n_tokens",
                    "year",
                    "split",
                    "gold",
                    "accepted_at",
                    "title",
                    "packed",
                ),
                (
                    (
                        *(name, each.text_hash, len(each.document.tokens), each.document.year, split),
                        *(each.outcome == "gold", stamp if each.outcome in FINISHED else None),
                        *(each.document.title, content),
                    )
                    for each, name, split, content in zip(
                        batch, names, self._splits(batch), contents, strict=True
                    )
                ),
            )
            by_name = dict(self._project.documents.filter(doc_id__in=names).values_list("doc_id", "pk"))
            ids = [by_name[name] for name in names]
            rows = list(zip(batch, zip(ids, events, strict=True), strict=True))
            insert(
                Revision(schema=self._version, kind=Revision.Kind.IMPORT),
                ("document", "packed"),
                (row for each, row in rows if each.outcome in (*FINISHED, "drafts")),
            )
            insert(
                Suggestion(schema=self._version),
                ("document", "packed"),
                (row for each, row in rows if each.outcome == "suggestions"),
            )
            finished = [row[0] for each, row in rows if each.outcome in FINISHED]
            revisions = dict(Revision.objects.filter(document__in=finished).values_list("document", "pk"))
            entries = ((pk, revisions.get(pk), *line) for pk, line in zip(ids, lines, strict=False))
            insert(Entry(), ("document", "revision", *Line._fields), entries)
            insert(FullText(), ("document", "words"), zip(ids, texts, strict=False))

    def _splits(self, batch: Sequence[Admitted]) -> list[str]:
        """The file's split; else, for finished work, a twin's or a new one. The caller holds the lock."""
        if self._source.training_only:
            return [each.split or "train" for each in batch]
        wanted = dict.fromkeys(
            each.text_hash for each in batch if not each.split and each.outcome in FINISHED
        )
        twins = self._project.documents.filter(text_hash__in=wanted).exclude(split="")
        known = {each.text_hash: each.split for each in batch if each.split}
        known |= twins.values_list("text_hash", "split")
        if new := [digest for digest in wanted if digest not in known]:
            known.update(zip(new, draw_splits(self._project, len(new)), strict=True))
        return [each.split or (known[each.text_hash] if each.outcome in FINISHED else "") for each in batch]


def is_published(source: Source) -> bool:
    return source.documents.exclude(state=State.STAGED).exists()


def publish(source: Source) -> None:
    revision = Subquery(Revision.objects.filter(document=OuterRef("pk")).values("pk"))
    finished = Q(accepted_at__isnull=False)
    state = State.TRAINING if source.training_only else State.ACCEPTED
    for ids in _staged(source):
        with changing(source.project, None, even_archived=True):
            Document.objects.filter(pk__in=ids, state=State.STAGED).update(
                state=Case(When(finished, Value(state)), default=Value(State.QUEUED)),
                accepted=Case(When(finished, revision)),
                start=Case(When(~finished, revision)),
                suggestion=Subquery(Suggestion.objects.filter(document=OuterRef("pk")).values("pk")),
            )


def settle(source: Source) -> None:
    """Leave all of an unfinished import, or nothing."""
    if is_published(source):
        publish(source)
        return
    for ids in _staged(source):
        Document.objects.filter(pk__in=ids).only("pk").delete()
    source.delete()


def annotate_waiting(source: Source, version: SchemaVersion, batch: Sequence[Admitted]) -> None:
    """Give documents in the queue their imported events and tokens, unless someone has just taken them."""
    project = source.project
    with changing(project, None):
        rows = project.documents.filter(state=State.QUEUED, quota=0).in_bulk([each.waiting for each in batch])
        for each in batch:
            if not (row := rows.get(each.waiting)):
                continue
            old, new = row.content, each.document
            new = replace(
                new, title=new.title or old.title, venue=new.venue or old.venue, year=new.year or old.year
            )
            del row.content
            row.packed, row.n_tokens, row.title, row.year = (
                pack_content(new),
                len(new.tokens),
                new.title,
                new.year,
            )
            row.split, row.suggestion = row.split or each.split or "", None
            stored = {"document": row, "schema": version, "packed": pack_events(new.events)}
            if each.outcome == "suggestions":
                row.suggestion = Suggestion.objects.create(**stored)
            elif each.outcome == "drafts":
                row.start = Revision.objects.create(kind=Revision.Kind.IMPORT, **stored)
            else:
                row.accepted = Revision.objects.create(kind=Revision.Kind.IMPORT, **stored)
                row.state, row.accepted_at, row.gold = State.ACCEPTED, timezone.now(), each.outcome == "gold"
                give_split(row)
            row.save()
            index_document(row)


def _staged(source: Source) -> Iterator[list[int]]:
    ids = source.documents.filter(state=State.STAGED).values_list("pk", flat=True)
    return paced(batches(sorted(ids), BATCH))
