"""Work that people are given, and the cases in which it reaches the directors."""

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from sciannot.accounts.models import User
from sciannot.corpus.models import Document, Revision, Suggestion
from sciannot.projects.models import Project
from sciannot.schemas.models import SchemaVersion


class Round(models.Model):
    """A pilot round: several people label the same documents blind."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="rounds")
    number = models.PositiveIntegerField()
    schema = models.ForeignKey(SchemaVersion, models.PROTECT, related_name="+")
    makes_gold = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_round_per_number")]


class Task(models.TextChoices):
    ANNOTATE = "annotate"
    INSPECT = "inspect"
    ADJUDICATE = "adjudicate"


class Purpose(models.TextChoices):
    OFFICIAL = "official"
    PILOT = "pilot"
    QUALIFICATION = "qualification"
    COACHING = "coaching"
    # Gold mixed into official work. Its annotator is never told.
    CHECK = "check"


class Assignment(models.Model):
    """One person's work on one document, with its one mutable draft."""

    class State(models.TextChoices):
        OPEN = "open"
        RETURNED = "returned"
        SUBMITTED = "submitted"
        DONE = "done"
        SKIPPED = "skipped"
        EXPIRED = "expired"
        TAKEN_BACK = "taken_back", "Taken back"

    EDITABLE = (State.OPEN, State.RETURNED)
    LIVE = (*EDITABLE, State.SUBMITTED)

    project = models.ForeignKey(Project, models.CASCADE, related_name="assignments", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="assignments")
    user = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    task = models.CharField(max_length=10, choices=Task)
    purpose = models.CharField(max_length=13, choices=Purpose, default=Purpose.OFFICIAL)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    # Which of the document's `quota` places this official annotation holds, while it is live.
    seat = models.PositiveSmallIntegerField(null=True)
    # Given by a director, so it does not expire.
    direct = models.BooleanField(default=False)
    round = models.ForeignKey(Round, models.CASCADE, null=True, related_name="assignments")
    # What an inspection inspects, and what an adjudication settles.
    subject = models.ForeignKey("self", models.CASCADE, null=True, related_name="inspections")
    case = models.ForeignKey("Case", models.CASCADE, null=True, related_name="adjudications")

    baseline = models.ForeignKey(Revision, models.RESTRICT, null=True, related_name="+")
    suggestion = models.ForeignKey(Suggestion, models.SET_NULL, null=True, related_name="+")
    submission = models.ForeignKey(Revision, models.RESTRICT, null=True, related_name="+")
    # Whether the submission goes to an inspector. None until that is drawn.
    sampled = models.BooleanField(null=True)
    # How strongly a model that has not seen the submission disagrees with it.
    risk = models.FloatField(null=True)
    returns = models.PositiveSmallIntegerField(default=0)

    active_seconds = models.FloatField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    touched_at = models.DateTimeField(default=timezone.now)

    version = models.PositiveIntegerField(default=0)
    save_id = models.CharField(max_length=100, default="")
    schema = models.ForeignKey(SchemaVersion, models.PROTECT, related_name="+", db_index=False)
    packed = models.BinaryField()

    class Meta:
        indexes = [
            models.Index(fields=["project", "state", "task", "user"], name="assignment_state"),
            models.Index(fields=["project", "user", "task", "id"], name="assignment_user"),
            models.Index(fields=["project", "purpose", "state", "user"], name="assignment_purpose"),
        ]
        constraints = [
            models.CheckConstraint(condition=Q(seat__lte=1), name="at_most_two_seats"),
            models.UniqueConstraint(fields=["document", "seat"], name="one_annotator_per_seat"),
            models.UniqueConstraint(
                fields=["document", "user"], condition=Q(seat__isnull=False), name="one_seat_per_annotator"
            ),
            models.UniqueConstraint(
                fields=["subject"], condition=Q(state="open"), name="one_open_inspection"
            ),
            models.UniqueConstraint(fields=["case"], condition=Q(state="open"), name="one_open_adjudication"),
        ]

    def get_absolute_url(self) -> str:
        return reverse("assignment", args=[self.pk])


class Case(models.Model):
    """Something in the directors' inbox."""

    class Kind(models.TextChoices):
        DISPUTE = "dispute", "Dispute"
        QUESTION = "question", "Question"
        SKIP = "skip", "Skipped"
        RETURNED_TWICE = "returned_twice", "Returned twice"
        DISAGREEMENT = "disagreement", "Annotators disagree"
        PILOT = "pilot", "Pilot document"
        REPAIR = "repair", "Gold to repair"
        CORRECTION = "correction", "Correction"

    HOLDS_DOCUMENT = (Kind.DISPUTE, Kind.SKIP, Kind.DISAGREEMENT, Kind.PILOT, Kind.REPAIR)
    ANSWERED_IN_WORDS = (Kind.QUESTION, Kind.SKIP)

    project = models.ForeignKey(Project, models.CASCADE, related_name="cases", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="cases")
    kind = models.CharField(max_length=14, choices=Kind)
    assignment = models.ForeignKey(Assignment, models.CASCADE, null=True, related_name="cases")
    raised_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    text = models.TextField(default="")
    # A question's token indices, and the words there.
    offsets = models.JSONField(default=list)
    words = models.TextField(default="")
    disputes = models.JSONField(default=list)
    # The revisions to choose between.
    versions = models.ManyToManyField(Revision, related_name="+")
    answer = models.TextField(default="")
    created_at = models.DateTimeField(auto_now_add=True)
    settled_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    settled_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["project", "settled_at", "kind"], name="case_inbox")]
