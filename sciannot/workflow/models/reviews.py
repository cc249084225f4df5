"""What was found when one annotation was set against another."""

from django.db import models

from sciannot.accounts.models import User
from sciannot.corpus.models import Document, Revision
from sciannot.projects.models import Project
from sciannot.workflow.models.assignments import Assignment, Purpose, Round


class Review(models.Model):
    """A submission set against an inspector's corrected copy, against gold, or against what a director settled."""

    class Outcome(models.TextChoices):
        ACCEPTED = "accepted"
        RETURNED = "returned"
        SCORED = "scored"

    project = models.ForeignKey(Project, models.CASCADE, related_name="reviews", db_index=False)
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="reviews")
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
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
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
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
    first = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    second = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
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
