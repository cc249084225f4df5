import json
from functools import cached_property

import msgspec
from django.db import models
from django.urls import reverse

from extraction.assistance.display import Thresholds
from extraction.events import Event, Schema
from extraction.gcn import settings as detector
from sciannot.corpus.models import Revision
from sciannot.jobs.models import Job
from sciannot.prepared import prepared
from sciannot.projects.models import Project
from sciannot.schemas.models import SchemaVersion


class VersionManager(models.Manager["ModelVersion"]):
    def get_queryset(self) -> models.QuerySet[ModelVersion]:
        return super().get_queryset().defer("seen", "train", "predictions", "history")


class ModelVersion(models.Model):
    """One training run or upload, and the model that came of it."""

    class Origin(models.TextChoices):
        MANUAL = "manual", "Started by a director"
        AUTOMATIC = "automatic", "Started by itself"
        UPLOAD = "upload", "Uploaded"

    project = models.ForeignKey(Project, models.CASCADE, related_name="model_versions")
    number = models.PositiveIntegerField()
    origin = models.CharField(max_length=10, choices=Origin)
    job = models.OneToOneField(Job, models.CASCADE, related_name="model_version")
    schema = models.ForeignKey(SchemaVersion, models.PROTECT, related_name="+")
    # The version whose weights this one started from.
    parent = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    # The fields of `extraction.models.Run` that were chosen, and later all that the model's card says.
    settings = models.JSONField(default=dict)
    # How many documents it could draw on, and how many it was trained on.
    available = models.PositiveIntegerField()
    n_train = models.PositiveIntegerField()

    # A zip of the model's folder in the file storage. Empty until the model is ready.
    archive = models.CharField(max_length=200, default="")
    # The schema that the model knows, which for an upload may be narrower than `schema`.
    ontology = models.TextField(default="")
    active = models.BooleanField(default=False)
    activated_at = models.DateTimeField(null=True)
    event_threshold = models.FloatField(default=Thresholds().event)
    argument_threshold = models.FloatField(default=Thresholds().argument)
    # The share of the work on dev that is left with its suggestions and completions, by our estimate.
    effort = models.FloatField(null=True)
    # F1 by metric: on dev, of the then active version on the same documents, and on test if someone asked.
    scores = models.JSONField(default=dict)
    rival = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    rival_scores = models.JSONField(default=dict)
    test_scores = models.JSONField(default=dict)

    # The ids of the revisions that it was trained and checked on.
    dev = models.JSONField(default=list)
    train = models.JSONField(default=list)
    # The text hashes of all that it and its ancestors were trained on.
    seen = models.JSONField(default=list)
    history = models.JSONField(default=list)
    predictions = models.BinaryField(default=b"[]")

    objects = VersionManager()

    class Meta:
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="one_model_per_number"),
            models.UniqueConstraint(
                fields=["project"], condition=models.Q(active=True), name="one_active_model"
            ),
        ]

    def get_absolute_url(self) -> str:
        return reverse("model", args=[self.project.slug, self.number])

    @property
    def is_detector(self) -> bool:
        """Whether it finds only triggers."""
        return self.settings.get("preset") in detector.PRESETS

    @property
    def thresholds(self) -> Thresholds:
        return Thresholds(self.event_threshold, self.argument_threshold)

    @property
    def predicted(self) -> list[tuple[Event, ...]]:
        """What it made of each revision in `dev`."""
        return msgspec.json.decode(self.predictions, type=list[tuple[Event, ...]])

    @cached_property
    def known_schema(self) -> Schema:
        return Schema.from_ontology(json.loads(self.ontology))

    @cached_property
    def misfit(self) -> str:
        """Why a ready model cannot be used under the project's present schema; empty if it can."""
        return misfit(self.known_schema, self.project.schema.schema) if self.archive else ""


def misfit(known: Schema, present: Schema) -> str:
    """What a model of the schema `known` may predict that `present` forbids, if anything."""
    for code, roles in known.event_types.items():
        if code not in present.event_types:
            return f"it knows the event type {code}, which the schema does not have"
        for role, fillers in roles.items():
            if role not in present.event_types[code]:
                return f"it knows the role {role} of {code}, which the schema does not have"
            anything: tuple[str | None, ...] = (None, *known.nugget_types)
            for filler in fillers or anything:
                if not present.allows(code, role, filler):
                    return f"it fills {role} of {code} with {filler or 'untyped words'}, which the schema forbids"
    return ""


class Preferences(models.Model):
    """How a project uses its models. A project without a row has these defaults."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    automatic = models.BooleanField(default=True)
    first_at = models.PositiveIntegerField(default=20)
    suggest = models.BooleanField(default=True)
    uncertain_first = models.BooleanField(default=False)


class Opinion(models.Model):
    """What a model that had not seen a revision doubts in it. Without a `risk`, no such model was at hand."""

    revision = models.OneToOneField(Revision, models.CASCADE, primary_key=True, related_name="opinion")
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    risk = models.FloatField(null=True)
    doubts = models.JSONField(default=list)
    dismissed = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(
                fields=["project", "-risk", "revision"],
                condition=models.Q(dismissed=False),
                name="opinion_risk",
            )
        ]


def preferences_of(project: Project) -> Preferences:
    return Preferences.objects.filter(project=project).first() or Preferences(project=project)


def active_version(project: Project) -> ModelVersion | None:
    """The version in use, unless the schema has left it behind."""
    for version in _active(project.pk):
        version.project = project
        return None if version.misfit else version
    return None


@prepared
def _active(project_id: int) -> models.QuerySet[ModelVersion]:
    return ModelVersion.objects.filter(project=project_id, active=True)


def suggesting_version(project: Project) -> ModelVersion | None:
    """The version that helps annotators now."""
    version = active_version(project)
    return version if version and preferences_of(project).suggest else None
