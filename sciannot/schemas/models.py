import json
from functools import lru_cache

from django.conf import settings
from django.db import models

from extraction.events import Schema


class SchemaVersion(models.Model):
    """One version of a project's schema. It never changes; the next one names it as `parent`."""

    number = models.PositiveIntegerField(default=1)
    parent = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    # Text, because PostgreSQL's JSON type would lose the order of types and roles.
    ontology = models.TextField()
    renames = models.JSONField(default=dict)
    note = models.TextField(default="")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def schema(self) -> Schema:
        return _parsed(self.ontology)


@lru_cache(maxsize=64)
def _parsed(ontology: str) -> Schema:
    return Schema.from_ontology(json.loads(ontology))


class Guidelines(models.Model):
    """One version of a project's guidelines, in Markdown."""

    brief = models.TextField()
    full = models.TextField()
    parent = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
