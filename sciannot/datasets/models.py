from django.conf import settings
from django.db import models

from sciannot.corpus.models import Document, Revision
from sciannot.projects.models import Project
from sciannot.schemas.models import SchemaVersion


class Label(models.Model):
    """An event type, role and nugget type that some mention has had, in the names of one schema version."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    schema = models.ForeignKey(SchemaVersion, models.CASCADE, related_name="+")
    # [event type, role, nugget type] in JSON, as text so that both databases compare it alike and quickly
    names = models.TextField()


class Entry(models.Model):
    """A document's line in the index: all that statistics and search by structure read.

    Mentions are packed, because a row for each would make imports slow and a count far slower.
    """

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="+")
    revision = models.ForeignKey(Revision, models.CASCADE, null=True, related_name="+")
    annotator = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False
    )
    sentences = models.PositiveIntegerField()
    tokens = models.PositiveIntegerField()
    covered = models.PositiveIntegerField()
    # For each trigger and argument, a number (see `index.KIND`), a hash of its words, and a line of them.
    kinds = models.BinaryField()
    hashes = models.BinaryField()
    phrases = models.TextField()


class FullText(models.Model):
    """A document's title and text as `words.spaced` writes them. The migration puts a word index on it."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="+")
    words = models.TextField()


class Upload(models.Model):
    """Files that wait in storage for their preview and import."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads")
    # [name, name in storage, bytes] for each file
    files = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)


class Release(models.Model):
    """A named version of the dataset. Neither the row nor its archive ever changes."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="releases")
    name = models.CharField(max_length=50)
    licence = models.CharField(max_length=200)
    documents = models.PositiveIntegerField()
    events = models.PositiveBigIntegerField()
    archive = models.CharField(max_length=300)
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64)
    job = models.OneToOneField("jobs.Job", models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_release_per_name")]
