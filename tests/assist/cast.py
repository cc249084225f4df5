"""A corpus so regular that a few seconds of training learn it, and model versions made without a run."""

import json
import random

from django.utils import timezone
from msgspec.structs import replace

from extraction.events import SCIEVENTS, Argument, Document, Event
from sciannot.jobs.models import Job
from sciannot.jobs.queue import start_job
from sciannot.schemas.versions import new_version

METHODS = ["parser", "tagger", "ranker", "decoder", "retriever", "segmenter", "aligner", "summariser"]
TASKS = [
    "translation",
    "retrieval",
    "dialogue",
    "summarisation",
    "captioning",
    "tagging",
    "parsing",
    "alignment",
]
PLACES = ["news", "tweets", "patents", "novels", "lectures", "recipes", "reviews", "contracts"]


def abstracts(count, labelled=True, start=0):
    found = []
    for number in range(start, start + count):
        pick = random.Random(number).choice
        sentences = [
            f"We propose a {pick(METHODS)} for {pick(TASKS)} .",
            f"We evaluate {pick(TASKS)} on {pick(PLACES)} .",
            f"See table {number} .",
        ]
        events = (
            Event(
                "PRP",
                (1,),
                (
                    Argument("Proposer", (0,), "OG"),
                    Argument("Content", (3,), "APP"),
                    Argument("Target", (5,), "TAK"),
                ),
            ),
            Event(
                "WKS",
                (8,),
                (
                    Argument("Researcher", (7,), "OG"),
                    Argument("Content", (9,), "TAK"),
                    Argument("Dataset", (11,), "DST"),
                ),
            ),
        )
        text = " ".join(sentences)
        found.append(
            Document.from_text(f"regular-{number}", text, sentences, events=events if labelled else ())
        )
    return found


def add_version(team, archive, **fields):
    """A finished version of the project's schema, which becomes the active one unless `active` is False."""
    project = team.project
    project.refresh_from_db()
    job = start_job("train", project, None, {})
    Job.objects.filter(pk=job.pk).update(state="done")
    usual = {
        "number": project.model_versions.count() + 1,
        "origin": "manual",
        "ontology": json.dumps(project.schema.schema.to_ontology()),
        "settings": {"preset": "fast"},
        "available": 0,
        "n_train": 0,
        "active": True,
    }
    fields = usual | fields
    if fields["active"]:
        project.model_versions.update(active=False)
        fields["activated_at"] = timezone.now()
    return project.model_versions.create(
        job=Job.objects.get(pk=job.pk), schema=project.schema, archive=archive, **fields
    )


def mistaken(document):
    """The document with the wrong word as the content of its proposal."""
    proposal, *others = document.events
    arguments = tuple(replace(a, offsets=(14,)) if a.role == "Content" else a for a in proposal.arguments)
    return replace(document, events=(replace(proposal, arguments=arguments), *others))


def drop_event_type(project, code):
    kept = {name: roles for name, roles in SCIEVENTS.event_types.items() if name != code}
    kept = {
        n: {r: tuple(f for f in fs if f != f"E-{code}") for r, fs in roles.items()}
        for n, roles in kept.items()
    }
    project.schema = new_version(replace(SCIEVENTS, event_types=kept), None, project.schema)
    project.save()
