"""What becomes of each record of an import: a new document, events for a waiting one, or nothing."""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from extraction import events as event_model
from extraction.events import Schema, validate
from extraction.formats import brat
from extraction.formats.reading import Record
from extraction.formats.records import PREDICTED_KEY
from extraction.identity import LONGEST_ID, Paper, text_hash
from sciannot.corpus.models import Document, Source
from sciannot.datasets.notes import Notes, Topic
from sciannot.projects.models import Project

Arrival = Literal["auto", "accepted", "gold", "drafts", "suggestions", "training"]
Outcome = Literal["queued", "accepted", "gold", "drafts", "suggestions", "training"]
OUTCOMES: dict[Outcome, str] = {
    "queued": "in the queue",
    "accepted": "as accepted work",
    "gold": "as gold",
    "drafts": "as drafts",
    "suggestions": "with suggestions",
    "training": "for training only",
}
FINISHED: tuple[Outcome, ...] = ("accepted", "gold", "training")
# Training data may hold the very abstracts that the team is to label, so its ids are kept apart.
TRAINING_PREFIX = "training:"
_UNLABELLED = (
    "brat shows no events in it, so it joins the queue; to accept it as it is, import as accepted work"
)
RULES = {
    "event_type": "an event type that the schema does not have",
    "role": "a role that its event type does not have",
    "nugget_type": "a nugget type that its role does not take",
    "link": "a link to an event that is not there",
    "cycle": "an event that is a sub-event of itself",
    "no_argument": "an event without an argument",
    "repeated_token": "a nugget that holds a token twice",
    "duplicate_argument": "the same argument twice",
    "duplicate_event": "the same event twice",
    "duplicate_id": "two events with one id",
}


class Admitted(Struct):
    document: event_model.Document
    text_hash: str
    outcome: Outcome
    split: str | None
    # The untouched document in the queue that takes these events, if it is no new one.
    waiting: int | None = None


class Intake:
    """`own` is the import's source, if an earlier attempt has already stored its documents."""

    def __init__(
        self, project: Project, schema: Schema, arrival: Arrival, notes: Notes, own: Source | None = None
    ) -> None:
        self._schema, self._arrival, self._notes = schema, arrival, notes
        self._ids: dict[str, Paper] = {}
        self._waiting: dict[str, int] = {}
        self._texts: set[str] = set()
        self._held_out: set[str] = set()
        rows = project.documents.exclude(source=own) if own else project.documents.all()
        fields = ("pk", "doc_id", "text_hash", "title", "state", "quota", "start", "split")
        for pk, doc_id, digest, title, state, quota, start, split in rows.values_list(*fields).iterator():
            if (state == Document.State.TRAINING) == (arrival == "training"):
                if state == Document.State.QUEUED and not quota and not start:
                    self._waiting[doc_id] = pk
                self._ids[doc_id.removeprefix(TRAINING_PREFIX * (arrival == "training"))] = Paper.of(
                    digest, title
                )
                self._texts.add(digest)
            elif arrival == "training" and split in ("dev", "test"):
                self._held_out.add(digest)

    def admit(self, records: Iterable[Record]) -> Iterator[Admitted]:
        for record in records:
            fate = self._decide(record)
            if not isinstance(fate, Admitted):
                self._note(record, *fate)
                continue
            document = fate.document
            self._ids[document.doc_id] = Paper.of(fate.text_hash, document.title)
            self._waiting.pop(document.doc_id, None)
            if fate.outcome == "queued" and record.source.annotated and self._is_unlabelled(record):
                self._note(record, "kept", _UNLABELLED)
            self._texts.add(fate.text_hash)
            for problem in validate(document.events, self._schema, len(document.tokens), document):
                self._note(record, "schema", RULES.get(problem.rule, problem.rule), problem.message)
            yield fate

    def _decide(self, record: Record) -> Admitted | tuple[Topic, str]:
        """The document to store, or why there is none."""
        document, outcome = record.document, self._outcome(record)
        digest = text_hash(document.text)
        # Events that are stored as an import keep the mark, for a release's card.
        if PREDICTED_KEY in document.extra and outcome in ("queued", "suggestions"):
            document = replace(
                document, extra={k: v for k, v in document.extra.items() if k != PREDICTED_KEY}
            )
        if outcome == "training" and not (document.events or self._means_none(record)):
            return "left_out", "it has no events to train on"
        if digest in self._held_out:
            return "left_out", "its text is in this project's dev or test split"
        paper, known = Paper.of(digest, document.title), self._ids.get(document.doc_id)
        taken = known is not None and not known.is_same(paper)
        if taken or len(document.doc_id) > LONGEST_ID:
            document = replace(document, doc_id=paper.own_id(document.doc_id))
            known = self._ids.get(document.doc_id)
        waiting = self._waiting.get(document.doc_id)
        if known and waiting and outcome != "queued" and known.text_hash == digest:
            return Admitted(document, digest, outcome, record.split, waiting)
        if known:
            return (
                "duplicate",
                f"its id and {'text' if known.text_hash == digest else 'title'} are already there",
            )
        if digest in self._texts:
            if outcome in ("queued", "suggestions"):
                return "duplicate", "its text is already there under another id"
            self._note(record, "kept", "it is annotated, and another document has the same text")
        if document.doc_id != record.document.doc_id:
            reason = "another paper has its id" if taken else "its id is too long"
            self._note(record, "kept", f"{reason}, so it got a new one", document.doc_id)
        return Admitted(document, digest, outcome, record.split)

    def _outcome(self, record: Record) -> Outcome:
        document, arrival = record.document, self._arrival
        if arrival == "auto":
            arrival = "suggestions" if PREDICTED_KEY in document.extra else "accepted"
        if document.events or arrival == "training" or (arrival in FINISHED and self._means_none(record)):
            return arrival
        return "queued"

    def _means_none(self, record: Record) -> bool:
        """Whether a record without events says that its text has none."""
        return record.source.annotated and not self._is_unlabelled(record)

    def _is_unlabelled(self, record: Record) -> bool:
        """brat makes an empty `.ann` for every text, read or not."""
        return record.source.format == brat.NAME and self._arrival != "accepted"

    def _note(self, record: Record, topic: Topic, reason: str, detail: str = "") -> None:
        self._notes.add(topic, reason, record.file, record.place, record.document.doc_id, detail)
