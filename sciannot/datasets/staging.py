"""Writing an import in short transactions: first unseen, as staged documents, and then in the open.

Until the first document is published, a failure removes them all; after that, it publishes the rest.
"""

from collections.abc import Iterator, Sequence
from operator import attrgetter

from django.db import connection
from django.db.models import Case, OuterRef, Q, Subquery, Value, When
from django.utils import timezone
from msgspec import Struct
from msgspec.structs import replace

from extraction.formats.textee import PARENT_KEY
from sciannot.corpus.models import Document, Revision, Source, Suggestion, pack_content, pack_events
from sciannot.corpus.splits import draw_splits, give_split
from sciannot.datasets.bulk import insert
from sciannot.datasets.index import Indexer, Line, full_text, index_document
from sciannot.datasets.intake import FINISHED, TRAINING_PREFIX, Admitted, Outcome
from sciannot.datasets.models import Entry, FullText
from sciannot.pacing import batches, paced
from sciannot.projects.changes import changing
from sciannot.schemas.models import SchemaVersion

BATCH = 500
State = Document.State
_COLUMNS = ("doc_id", "text_hash", "n_tokens", "year", "title", "packed")


class Packed(Struct, gc=False):
    """A new document as it is stored. A batch of these is far smaller than one of whole documents."""

    doc_id: str
    text_hash: str
    n_tokens: int
    year: int | None
    title: str
    packed: bytes
    events: bytes
    outcome: Outcome
    split: str | None
    # The hash of the text whose split it shares, if it needs one now: its own, or its first window's.
    kin: str | None
    # Its draft line and its full text, unless it is for training only.
    index: tuple[Line, str] | None


class Stage:
    """Takes the new documents of one source, whose events are in the names of `version`."""

    def __init__(self, source: Source, version: SchemaVersion) -> None:
        self._source, self._project, self._version = source, source.project, version
        self._indexer = Indexer(self._project, version)
        self._first_windows: dict[str, str] = {}

    def pack(self, each: Admitted) -> Packed:
        document, training = each.document, self._source.training_only
        shown = document if each.outcome in FINISHED else replace(document, events=())
        kin = each.text_hash if each.outcome in FINISHED else None
        if parent := document.extra.get(PARENT_KEY):
            kin = self._first_windows.setdefault(str(parent), each.text_hash)
        return Packed(
            TRAINING_PREFIX * training + document.doc_id,
            each.text_hash,
            len(document.tokens),
            document.year,
            document.title,
            pack_content(document),
            pack_events(document.events),
            each.outcome,
            each.split,
            kin,
            None if training else (self._indexer.draft(shown), full_text(shown)),
        )

    def add(self, batch: Sequence[Packed]) -> None:
        indexed = [each.index for each in batch if each.index]
        lines = self._indexer.lines([draft for draft, _ in indexed])
        with changing(self._project, None):
            ids = self._insert_documents(batch)
            rows = [(each.outcome, (pk, each.events)) for pk, each in zip(ids, batch, strict=True)]
            insert(
                Revision(schema=self._version, kind=Revision.Kind.IMPORT),
                ("document", "packed"),
                (row for outcome, row in rows if outcome in (*FINISHED, "drafts")),
            )
            insert(
                Suggestion(schema=self._version),
                ("document", "packed"),
                (row for outcome, row in rows if outcome == "suggestions"),
            )
            finished = [pk for outcome, (pk, _) in rows if outcome in FINISHED]
            revisions = dict(Revision.objects.filter(document__in=finished).values_list("document", "pk"))
            entries = ((pk, revisions.get(pk), *line) for pk, line in zip(ids, lines, strict=False))
            insert(Entry(), ("document", "revision", *Line._fields), entries)
            insert(FullText(), ("document", "words"), zip(ids, (text for _, text in indexed), strict=False))

    def _insert_documents(self, batch: Sequence[Packed]) -> list[int]:
        now = Document._meta.get_field("accepted_at").get_db_prep_save(timezone.now(), connection)
        columns = attrgetter(*_COLUMNS)
        insert(
            Document(project=self._project, source=self._source, state=State.STAGED),
            (*_COLUMNS, "split", "gold", "accepted_at"),
            (
                (*columns(each), split, each.outcome == "gold", now if each.outcome in FINISHED else None)
                for each, split in zip(batch, self._splits(batch), strict=True)
            ),
        )
        names = [each.doc_id for each in batch]
        by_name = dict(self._project.documents.filter(doc_id__in=names).values_list("doc_id", "pk"))
        return [by_name[name] for name in names]

    def _splits(self, batch: Sequence[Packed]) -> list[str]:
        """The file's split; else, its kin's, a twin's or a new one. The caller holds the lock."""
        if self._source.training_only:
            return [each.split or "train" for each in batch]
        wanted = dict.fromkeys(each.kin for each in batch if each.kin and not each.split)
        twins = self._project.documents.filter(text_hash__in=wanted).exclude(split="")
        known = {each.text_hash: each.split for each in batch if each.split}
        known |= twins.values_list("text_hash", "split")
        if new := [digest for digest in wanted if digest not in known]:
            known.update(zip(new, draw_splits(self._project, len(new)), strict=True))
        return [each.split or (known[each.kin] if each.kin else "") for each in batch]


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
