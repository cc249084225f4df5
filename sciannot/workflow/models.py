from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from sciannot.corpus.models import Document, Revision, Suggestion
from sciannot.projects.models import Project
from sciannot.schemas.models import SchemaVersion

USER = settings.AUTH_USER_MODEL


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
    user = models.ForeignKey(USER, models.PROTECT, related_name="+", db_index=False)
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
            models.Index(fields=["project", "purpose", "user"], name="assignment_purpose"),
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


class Review(models.Model):
    """A submission set against an inspector's corrected copy, against gold, or against what a director settled."""

    class Outcome(models.TextChoices):
        ACCEPTED = "accepted"
        RETURNED = "returned"
        SCORED = "scored"

    project = models.ForeignKey(Project, models.CASCADE, related_name="reviews", db_index=False)
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="reviews")
    author = models.ForeignKey(USER, models.PROTECT, related_name="+", db_index=False)
    inspection = models.OneToOneField(Assignment, models.CASCADE, null=True, related_name="verdict")
    before = models.ForeignKey(Revision, models.RESTRICT, related_name="+")
    after = models.ForeignKey(Revision, models.RESTRICT, related_name="+")
    first_pass = models.BooleanField()
    counted = models.PositiveIntegerField()
    outcome = models.CharField(max_length=8, choices=Outcome)
    created_at = models.DateTimeField(auto_now_add=True)
    # An inspector's reason for overriding the rule, or a director's feedback on a gold document.
    reason = models.TextField(default="")

    class Meta:
        indexes = [
            models.Index(
                fields=["project", "author", "first_pass", "outcome", "counted"], name="review_author"
            ),
            models.Index(fields=["project", "created_at", "outcome"], name="review_time"),
        ]


class ConflictRecord(models.Model):
    """One conflict that an inspector found."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="conflicts")
    review = models.ForeignKey(Review, models.CASCADE, related_name="conflicts")
    author = models.ForeignKey(USER, models.PROTECT, related_name="+", db_index=False)
    week = models.DateField()
    kind = models.CharField(max_length=16)
    event_type = models.TextField()
    role = models.TextField(default="")
    # The annotator's type or role, and the inspector's. Empty where one side has nothing.
    was = models.TextField(default="")
    now = models.TextField(default="")
    minor = models.BooleanField()
    key = models.TextField()
    message = models.TextField()

    class Meta:
        indexes = [
            models.Index(fields=["project", "author", "kind", "minor"], name="conflict_author"),
            models.Index(fields=["project", "week", "kind", "event_type", "role"], name="conflict_week"),
            models.Index(fields=["project", "kind", "was", "now"], name="conflict_cell"),
        ]


class Comparison(models.Model):
    """Two blind annotations of one document. Without `second`, the other side is gold.

    Each score is kept as the tuples that both sides have, and the sum of the two sides' sizes.
    """

    project = models.ForeignKey(Project, models.CASCADE, related_name="comparisons")
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    first = models.ForeignKey(USER, models.PROTECT, related_name="+", db_index=False)
    second = models.ForeignKey(USER, models.PROTECT, null=True, related_name="+", db_index=False)
    review = models.OneToOneField(Review, models.CASCADE, null=True, related_name="comparison")
    round = models.ForeignKey(Round, models.CASCADE, null=True, related_name="comparisons")
    purpose = models.CharField(max_length=13, choices=Purpose)
    week = models.DateField()
    ti_shared = models.PositiveIntegerField()
    ti_total = models.PositiveIntegerField()
    tc_shared = models.PositiveIntegerField()
    tc_total = models.PositiveIntegerField()
    ai_shared = models.PositiveIntegerField()
    ai_total = models.PositiveIntegerField()
    ac_shared = models.PositiveIntegerField()
    ac_total = models.PositiveIntegerField()
    ec_shared = models.PositiveIntegerField()
    ec_total = models.PositiveIntegerField()


class Confusion(models.Model):
    """How often, in one comparison, the same words got `first` from one side and `second` from the other."""

    class Level(models.TextChoices):
        EVENT_TYPE = "event_type", "Event types"
        ROLE = "role", "Roles"
        NUGGET_TYPE = "nugget_type", "Nugget types"

    project = models.ForeignKey(Project, models.CASCADE, related_name="confusions", db_index=False)
    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="confusions")
    gold = models.BooleanField()
    level = models.CharField(max_length=11, choices=Level)
    first = models.TextField()
    second = models.TextField()
    count = models.PositiveIntegerField()

    class Meta:
        indexes = [
            models.Index(
                fields=["project", "level", "gold", "first", "second", "count", "comparison"],
                name="confusion_cell",
            )
        ]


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
    raised_by = models.ForeignKey(USER, models.PROTECT, null=True, related_name="+")
    text = models.TextField(default="")
    # A question's token indices, and the words there.
    offsets = models.JSONField(default=list)
    words = models.TextField(default="")
    disputes = models.JSONField(default=list)
    # The revisions to choose between.
    versions = models.ManyToManyField(Revision, related_name="+")
    answer = models.TextField(default="")
    created_at = models.DateTimeField(auto_now_add=True)
    settled_by = models.ForeignKey(USER, models.PROTECT, null=True, related_name="+")
    settled_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["project", "settled_at", "kind"], name="case_inbox")]


class WorkKind(models.TextChoices):
    ANNOTATION = "annotation"
    INSPECTION = "inspection"
    ADJUDICATION = "adjudication"
    PILOT = "pilot"
    QUALIFICATION = "qualification", "Qualification and coaching"


class Rate(models.Model):
    class Unit(models.TextChoices):
        DOCUMENT = "document"
        HOUR = "hour"

    project = models.ForeignKey(Project, models.CASCADE, related_name="rates")
    kind = models.CharField(max_length=13, choices=WorkKind)
    unit = models.CharField(max_length=8, choices=Unit)
    amount = models.DecimalField(max_digits=12, decimal_places=2)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "kind"], name="one_rate_per_kind")]


class Statement(models.Model):
    """What one person is owed for a period. It never changes."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="statements")
    user = models.ForeignKey(USER, models.PROTECT, related_name="+")
    start = models.DateField()
    end = models.DateField()
    total = models.DecimalField(max_digits=20, decimal_places=2)
    currency = models.CharField(max_length=10)
    issued_at = models.DateTimeField(auto_now_add=True)
    csv = models.TextField()


class Work(models.Model):
    """A line of the ledger. An assignment counts as one document, however often it is handed in."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="work", db_index=False)
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="work")
    user = models.ForeignKey(USER, models.PROTECT, related_name="+", db_index=False)
    kind = models.CharField(max_length=13, choices=WorkKind)
    documents = models.PositiveSmallIntegerField()
    seconds = models.FloatField()
    day = models.DateField()
    statement = models.ForeignKey(Statement, models.RESTRICT, null=True, related_name="work")

    class Meta:
        indexes = [
            models.Index(
                fields=["project", "user", "kind", "statement", "day", "documents", "seconds"],
                name="work_ledger",
            )
        ]
