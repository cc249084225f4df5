"""All that an installation holds, read through today's models and not through the code that copies it."""

import hashlib
import json

from django.apps import apps
from django.core.files.storage import default_storage

from sciannot.corpus.models import Census
from sciannot.datasets.fulltext import terms, with_terms
from sciannot.server.storage import stored_names


def contents():
    def text(value):
        return bytes(value).hex() if isinstance(value, bytes | memoryview) else str(value)

    def digest(value):
        return hashlib.sha256(json.dumps(value, default=text, sort_keys=True).encode()).hexdigest()

    found = {"search": sorted(with_terms(terms("we propose")).values_list("pk", flat=True))}
    found["census"] = sorted(Census.objects.exclude(documents=0).values_list("project", "state", "documents"))
    for model in apps.get_models(include_auto_created=True):
        if model._meta.label not in ("sessions.Session", "jobs.Worker", "corpus.Census"):
            rows = list(model._base_manager.order_by("pk").values())
            found[model._meta.label] = [len(rows), digest(rows)]
    return found | {name: digest(default_storage.open(name).read()) for name in stored_names()}
