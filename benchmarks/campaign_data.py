"""A large campaign to time the directors' pages on.

500 documents are played through the workflow by simulated people. Their rows are then copied, each copy a
week earlier, since playing 25,000 would take a quarter of an hour.
"""

import itertools
import random
from typing import Any

from django.db import connection, transaction
from django.db.models import Max, Model
from msgspec.structs import replace

from extraction.events import Document as Content
from sciannot.accounts.models import User
from sciannot.corpus.models import Document, Revision
from sciannot.datasets.importing import store_documents
from sciannot.demo.corpus import demo_documents
from sciannot.projects.members import add_roles
from sciannot.projects.models import AuditEntry, Project
from sciannot.projects.setup import change_settings, create_project
from sciannot.workflow import cases, models, pilots, team
from sciannot.workflow.drafts import Draft
from sciannot.workflow.queue import next_assignment
from sciannot.workflow.saving import save_draft
from sciannot.workflow.submission import submit
from tests.workflow.damage import damage

PLAYED, GOLD, LEFT_IN_QUEUE = 500, 3, 40
COPIED: list[type[Model]] = [
    *(Document, Revision, AuditEntry, models.Assignment, models.Review, models.ConflictRecord),
    *(models.Comparison, models.Confusion, models.Case, models.Work),
]


def build(size: int) -> dict[str, int]:
    """Make the project `acl`, directed by `director`. Returns the ids that the pages' addresses need."""
    with transaction.atomic():
        project = create_project(None, "acl")
        annotator = _play(project)
        _copy(size // PLAYED)
    document = project.documents.filter(assignments__returns__gt=0).earliest("id")
    return {"user": annotator.pk, "document": document.pk, "documents": project.documents.count()}


def _play(project: Project) -> User:
    seeded = random.Random(1)
    labelled = itertools.cycle(document for document in demo_documents() if document.events)
    truth = {f"doc-{number}": next(labelled) for number in range(PLAYED)}
    contents = [_distinct(content, name) for name, content in truth.items()]
    store_documents(project, contents[:GOLD], arrival="gold")
    store_documents(project, [replace(content, events=()) for content in contents[GOLD:]])

    def person(name: str, role: str) -> User:
        return add_roles(project, None, User.objects.create(username=name), [role]).user

    def work(user: User, task: str, mistakes: int = 0) -> bool:
        assignment = next_assignment(project, user, task)
        if assignment:
            right = truth[assignment.document.doc_id]
            events, _ = damage(right.events, len(right.tokens), mistakes, seeded)
            if task == "annotate" and seeded.random() < 0.05:
                cases.ask(assignment, user, "Which type is this?", (0,))
            submit(assignment, user, save_draft(assignment, user, assignment.version, Draft(tuple(events))))
        return bool(assignment)

    person("director", "director")
    annotators = [person(f"annotator-{number}", "annotator") for number in range(7)]
    inspectors = [person(f"inspector-{number}", "inspector") for number in range(5)]
    change_settings(project, None, double_share=20, coaching_size=GOLD)
    pilots.start_round(
        project, None, [user.pk for user in annotators[:3]], pilots.seed_documents(project, 5, None), False
    )
    team.change_member(project, None, annotators[0].pk, standing="coaching")
    while work(annotators[0], "annotate", 3):
        pass
    team.change_member(project, None, annotators[0].pk, standing="qualified")
    while project.documents.filter(state=Document.State.QUEUED).count() > LEFT_IN_QUEUE:
        for user in seeded.sample(annotators, len(annotators)):
            work(user, "annotate", seeded.choice([0, 1, 1, 2, 2, 2, 3, 4]))
        for user in seeded.choices(inspectors, k=6):
            work(user, "inspect")
    return annotators[0]


def _distinct(content: Content, name: str) -> Content:
    """Imports skip a text that is there already."""
    return Content.from_text(
        name, f"{content.text} {name}", content.sentences, title=content.title, events=content.events
    )


def _copy(copies: int) -> None:
    sizes = {model: model._default_manager.aggregate(last=Max("id"))["last"] for model in COPIED}
    for copy in range(1, copies):
        for model in COPIED:
            fields: list[Any] = list(model._meta.concrete_fields)
            names = ", ".join(f'"{field.column}"' for field in fields)
            values = ", ".join(_copied(model, field, copy, sizes) for field in fields)
            table = model._meta.db_table
            with connection.cursor() as cursor:
                cursor.execute(
                    f"INSERT INTO {table} ({names}) SELECT {values} FROM {table} WHERE id <= {sizes[model]}"
                )


def _copied(model: type[Model], field: Any, copy: int, sizes: dict[type[Model], int]) -> str:
    """The SQL for one column of a copy."""
    column = f'"{field.column}"'
    target = model if field.primary_key else Document if field.name == "document_id" else field.related_model
    if target in sizes:
        return f"{column} + {copy * sizes[target]}"
    if field.name == "doc_id":
        return f"{column} || '-{copy}'"
    if field.name in ("week", "day", "created_at", "accepted_at"):
        return f"{'datetime' if field.name.endswith('_at') else 'date'}({column}, '-{7 * copy} days')"
    return "NULL" if field.name == "round" else column
