"""The ledger of work, its rates, and statements."""

from django.db import models

from sciannot.accounts.models import User
from sciannot.projects.models import Project
from sciannot.workflow.models.assignments import Assignment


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
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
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
    user = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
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
