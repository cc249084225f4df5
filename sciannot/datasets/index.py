"""Keeping the index of mentions and full text true."""

import json
import struct
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from xxhash import xxh3_64_digest

from extraction import events as event_model
from extraction.events import Argument, Event, statistics
from extraction.events.forms import mentions
from sciannot.corpus.models import Document
from sciannot.datasets.models import Entry, FullText, Label
from sciannot.datasets.words import piece, spaced
from sciannot.pacing import batches
from sciannot.projects.models import Project
from sciannot.schemas.models import SchemaVersion
from sciannot.schemas.versions import renames_since
from sciannot.workflow.visibility import shown_revision

KIND = "<q"
"""A mention as one number: the id of its Label, then a byte of forms, then two bytes of length."""
LABEL_SHIFT, FORMS_SHIFT, LENGTH_MASK = 24, 16, 0xFFFF


class Line(NamedTuple):
    """The fields of an Entry that come from the document and its events."""

    sentences: int
    tokens: int
    covered: int
    kinds: bytes
    hashes: bytes
    phrases: str


def _packed(kinds: list[int]) -> bytes:
    return struct.pack(f"<{len(kinds)}q", *kinds)


class Indexer:
    """Makes the lines of documents whose events are in the names of `version`.

    A draft numbers labels in the order in which they were met, so that a batch's new ones are stored at once.
    """

    def __init__(self, project: Project, version: SchemaVersion) -> None:
        self._project, self._version = project, version
        self._met: dict[statistics.Label, int] = {}
        self._ids: dict[statistics.Label, int] = {}

    def draft(self, document: event_model.Document) -> Line:
        met, nuggets = self._met, mentions(document.events)
        numbers = [
            met.setdefault(label, len(met)) << LABEL_SHIFT | forms << FORMS_SHIFT | length & LENGTH_MASK
            for label, forms, length in statistics.mention_kinds(document.events)
        ]
        token = document.tokens.__getitem__
        phrases = [" ".join(map(piece, map(token, nugget))) for nugget in nuggets]
        return Line(
            len(document.sentences),
            len(document.tokens),
            statistics.covered_tokens(document.events),
            _packed(numbers),
            b"".join(map(xxh3_64_digest, map(str.encode, phrases))),
            " \n ".join(["", *phrases, ""]).strip(" "),
        )

    def lines(self, drafts: Sequence[Line]) -> list[Line]:
        for new in batches([label for label in self._met if label not in self._ids], 500):
            self._look_up(new)
        shifts = [(self._ids[label] - place) << LABEL_SHIFT for label, place in self._met.items()]

        def stored(kinds: bytes) -> bytes:
            return _packed(
                [kind + shifts[kind >> LABEL_SHIFT] for (kind,) in struct.iter_unpack(KIND, kinds)]
            )

        return [draft._replace(kinds=stored(draft.kinds)) for draft in drafts]

    def _look_up(self, labels: list[statistics.Label]) -> None:
        """Find their ids, or add them. Should two processes add the same label, both ids simply mean it."""
        wanted = {json.dumps(label): label for label in labels}
        own = {"project": self._project, "schema": self._version}
        known = dict(Label.objects.filter(**own, names__in=wanted).values_list("names", "pk"))
        rows = Label.objects.bulk_create(Label(**own, names=names) for names in wanted if names not in known)
        known |= {row.names: row.pk for row in rows}
        self._ids |= {label: known[names] for names, label in wanted.items()}


def full_text(document: event_model.Document) -> str:
    return spaced(f"{document.doc_id} {document.title} {document.text}")


def index_document(document: Document) -> None:
    """Index what a director may now see of a document. Called inside the transaction that changed it."""
    if document.state not in Document.COUNTED:
        return
    project, revision = document.project, shown_revision(document)
    content = document.content
    if revision:
        content = msgspec.structs.replace(content, events=revision.events_under(project.schema))
    indexer = Indexer(project, project.schema)
    [line] = indexer.lines([indexer.draft(content)])
    submitted = document.state != Document.State.ACCEPTED
    annotator = revision.author_id if revision and submitted else document.annotator_id
    Entry(document=document, revision=revision, annotator_id=annotator, **line._asdict()).save()
    FullText.objects.get_or_create(document=document, defaults={"words": full_text(content)})


def labels_by_id(project: Project) -> dict[int, statistics.Label]:
    """Every label of the project, in the names of its present schema."""
    rows = list(Label.objects.filter(project=project).values_list("pk", "schema_id", "names"))
    renames = {version: renames_since(version, project.schema) for version in {row[1] for row in rows}}
    labels = {}
    for pk, version, names in rows:
        event_type, role, nugget_type = json.loads(names)
        for step in renames[version]:
            [event] = step.events([Event(event_type, (), (Argument(role or "", (), nugget_type),))])
            [argument] = event.arguments
            event_type, role, nugget_type = event.type, role and argument.role, argument.nugget_type
        labels[pk] = (event_type, role, nugget_type)
    return labels
