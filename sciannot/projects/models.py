import secrets
from typing import Literal

from django.conf import settings
from django.db import models
from django.urls import reverse

Role = Literal["director", "inspector", "annotator"]
DIRECTOR, INSPECTOR, ANNOTATOR = ROLES = ("director", "inspector", "annotator")


def _new_seed() -> int:
    return secrets.randbelow(2**31)


class Project(models.Model):
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=200)
    schema = models.ForeignKey("schemas.SchemaVersion", models.PROTECT, related_name="+")
    # Without any, the project shows those that come with its schema.
    guidelines = models.ForeignKey("schemas.Guidelines", models.PROTECT, null=True, related_name="+")
    archived = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    # Rates and shares are percentages. docs/directors.md explains each setting.
    inspection_rate = models.PositiveSmallIntegerField(default=100)
    return_threshold = models.PositiveSmallIntegerField(default=2)
    double_share = models.PositiveSmallIntegerField(default=0)
    check_rate = models.PositiveSmallIntegerField(default=0)
    shared_queue = models.BooleanField(default=True)
    claim_hours = models.PositiveSmallIntegerField(default=72)
    qualification_required = models.BooleanField(default=False)
    qualification_size = models.PositiveSmallIntegerField(default=25)
    coaching_size = models.PositiveSmallIntegerField(default=12)
    pass_mark = models.PositiveSmallIntegerField(default=70)
    currency = models.CharField(max_length=10, default="EUR")

    seed = models.PositiveIntegerField(default=_new_seed)
    draws = models.JSONField(default=dict)

    viewer: tuple[int, Member | None] | None = None
    """The user whose membership was last looked up through this object, and that membership."""

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.slug])


class HoldsRoles(models.Model):
    director = models.BooleanField(default=False)
    inspector = models.BooleanField(default=False)
    annotator = models.BooleanField(default=False)

    class Meta:
        abstract = True

    @property
    def roles(self) -> list[str]:
        return [role for role in ROLES if getattr(self, role)]


class Member(HoldsRoles):
    """A person's place in a project. One with no role has been removed; the row and their work stay."""

    class Standing(models.TextChoices):
        CANDIDATE = "candidate"
        COACHING = "coaching"
        QUALIFIED = "qualified"
        DECLINED = "declined"

    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="memberships")
    standing = models.CharField(max_length=10, choices=Standing, default=Standing.CANDIDATE)
    coaching_quota = models.PositiveIntegerField(default=0)
    # None follows the project's setting.
    inspection_rate = models.PositiveSmallIntegerField(null=True)
    return_threshold = models.PositiveSmallIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership")]


class Invitation(HoldsRoles):
    """A link that works once, and gives whoever opens it these roles."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    digest = models.CharField(max_length=64, unique=True)
    note = models.CharField(max_length=200)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    expires_at = models.DateTimeField()


class AuditEntry(models.Model):
    """Who changed what. Without an actor, it was a command or a worker."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="audit")
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=40)
    # No foreign key: documents belong to a later app.
    document_id = models.BigIntegerField(null=True, db_index=True)
    detail = models.TextField(default="")
    created_at = models.DateTimeField(auto_now_add=True)
