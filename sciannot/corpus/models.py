from collections.abc import Sequence
from functools import cached_property

import msgspec
from django.conf import settings
from django.db import models
from django.urls import reverse

from extraction import events as event_model
from extraction.events import Event, implicit_links
from sciannot.prepared import prepared
from sciannot.projects.models import Project
from sciannot.schemas.models import SchemaVersion
from sciannot.schemas.versions import upgraded

_content = msgspec.json.Decoder(event_model.Document)
_events = msgspec.json.Decoder(tuple[Event, ...])


def pack_content(document: event_model.Document) -> bytes:
    """For `Document.packed`. The events are left out: they belong to revisions."""
    return msgspec.json.encode(msgspec.structs.replace(document, events=()))


def pack_events(events: Sequence[Event]) -> bytes:
    return msgspec.json.encode(events)


class Source(models.Model):
    """One import."""

    project = models.ForeignKey("projects.Project", models.CASCADE, related_name="sources")
    name = models.CharField(max_length=500)
    training_only = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)


class Document(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued", "In the queue"
        ANNOTATING = "annotating", "Being annotated"
        SUBMITTED = "submitted", "Awaiting inspection"
        INSPECTING = "inspecting", "Being inspected"
        RETURNED = "returned", "Returned"
        ADJUDICATING = "adjudicating", "With the directors"
        PILOT = "pilot", "In a pilot round"
        ACCEPTED = "accepted", "Accepted"
        SET_ASIDE = "set_aside", "Set aside"
        TRAINING = "training", "For training only"
        STAGED = "staged", "Being imported"

    COUNTED = [state for state in State if state not in ("training", "staged")]
    UNCOUNTED = [State.TRAINING, State.STAGED]
    """To select the counted, exclude these: SQLite would look up each counted state in turn."""

    class Split(models.TextChoices):
        TRAIN = "train"
        DEV = "dev"
        TEST = "test"

    project = models.ForeignKey("projects.Project", models.CASCADE, related_name="documents", db_index=False)
    source = models.ForeignKey(Source, models.CASCADE, null=True, related_name="documents")
    doc_id = models.CharField(max_length=500)
    text_hash = models.CharField(max_length=32)
    n_tokens = models.PositiveSmallIntegerField()
    year = models.IntegerField(null=True)

    state = models.CharField(max_length=12, choices=State, default=State.QUEUED)
    # Empty until the document is first handed out or accepted.
    split = models.CharField(max_length=5, choices=Split, default="")
    # How many people annotate it. 0 until it is first handed out.
    quota = models.PositiveSmallIntegerField(default=0)
    # The queue hands out the highest first, then the oldest.
    priority = models.FloatField(default=0)
    gold = models.BooleanField(default=False)
    inspected = models.BooleanField(default=False)

    accepted = models.ForeignKey("Revision", models.SET_NULL, null=True, related_name="+")
    accepted_at = models.DateTimeField(null=True)
    annotator = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    # What the next annotator's draft begins as, and what they are told about it.
    start = models.ForeignKey("Revision", models.SET_NULL, null=True, related_name="+")
    note = models.TextField(default="")
    suggestion = models.ForeignKey("Suggestion", models.SET_NULL, null=True, related_name="+")

    title = models.TextField(default="")
    # Last, so that SQLite reads the other columns without paging through it.
    packed = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "doc_id"], name="one_document_per_id")]
        indexes = [
            models.Index(fields=["project", "id", "state", "split", "year"], name="document_list"),
            models.Index(fields=["project", "state", "-priority", "id"], name="document_queue"),
            models.Index(
                fields=["project", "state", "gold", "accepted_at", "inspected", "annotator"],
                name="document_progress",
            ),
            models.Index(fields=["project", "text_hash", "split", "gold"], name="document_text"),
        ]

    def get_absolute_url(self) -> str:
        return reverse("document", args=[self.project.slug, self.pk])

    @cached_property
    def content(self) -> event_model.Document:
        """The text, tokens and metadata, without events."""
        return _content.decode(self.packed)


class Census(models.Model):
    """How many of a project's documents are in one state. Only the migration's triggers write to it."""

    project = models.ForeignKey("projects.Project", models.CASCADE, related_name="+", db_index=False)
    state = models.CharField(max_length=12, choices=Document.State)
    documents = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "state"], name="one_census_per_state")]


def count_documents(project: Project, *states: str) -> int:
    """As fast in a large project as in a small one."""
    return sum(documents for state, documents in _census(project.pk) if state in states)


@prepared
def _census(project_id: int) -> models.QuerySet[Census, tuple[str, int]]:
    return Census.objects.filter(project=project_id).values_list("state", "documents")


class Annotation(models.Model):
    """Events that never change once stored, in the names of the schema version `schema`."""

    schema = models.ForeignKey(SchemaVersion, models.PROTECT, related_name="+", db_index=False)
    created_at = models.DateTimeField(auto_now_add=True)
    packed = models.BinaryField()

    class Meta:
        abstract = True

    def events_under(self, version: SchemaVersion) -> tuple[Event, ...]:
        return upgraded(_events.decode(self.packed), self.schema_id, version)


class Suggestion(Annotation):
    """What a model made of a document. It is never exported."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="suggestions")
    # The number of the project's model version, or None if the suggestion came from a file.
    model = models.PositiveIntegerField(null=True)


class Revision(Annotation):
    """A document's annotation as it stood at one hand-over."""

    class Kind(models.TextChoices):
        IMPORT = "import", "Imported"
        DRAFT = "draft", "Unfinished draft"
        SUBMISSION = "submission", "Submitted"
        CORRECTION = "correction", "Corrected in inspection"
        ADJUDICATION = "adjudication", "Settled"
        RESTORATION = "restoration", "Restored"
        SCHEMA_CHANGE = "schema_change", "Carried to a new schema"

    document = models.ForeignKey(Document, models.CASCADE, related_name="revisions")
    kind = models.CharField(max_length=14, choices=Kind)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    suggestion = models.ForeignKey(Suggestion, models.SET_NULL, null=True, related_name="+")
    # By event id, "accepted" or "edited" for each event that began as part of `suggestion`, and "completed" for
    # one whose trigger a person marked and that a model helped to fill. Others were typed.
    origins = models.JSONField(default=dict)

    @property
    def completed(self) -> list[str]:
        return [name for name, origin in self.origins.items() if origin == "completed"]

    def exported(self, version: SchemaVersion) -> tuple[Event, ...]:
        """The events as a file holds them: as imported, or with ids only where a link needs them."""
        events = self.events_under(version)
        return events if self.kind == self.Kind.IMPORT else implicit_links(events)
