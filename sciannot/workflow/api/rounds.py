"""Pilot rounds."""

from datetime import datetime
from typing import Annotated

from django.shortcuts import get_object_or_404
from msgspec import Meta, Struct

from sciannot.accounts.models import User
from sciannot.api import endpoint
from sciannot.fields import Id
from sciannot.projects.access import in_project
from sciannot.projects.models import DIRECTOR, Project
from sciannot.workflow import agreement, pilots
from sciannot.workflow.agreement import Agreement, PairAgreement
from sciannot.workflow.models import Assignment, Case, Purpose, Round

LARGEST_ROUND = 100


class RoundDocument(Struct):
    """`case` is the open case in which a director settles it."""

    id: int
    doc_id: str
    title: str
    state: str
    waiting_for: list[str]
    submitted: list[str]
    case: int | None


class RoundView(Struct):
    number: int
    schema_version: int
    makes_gold: bool
    created_at: datetime
    people: list[str]
    documents: list[RoundDocument]
    agreement: Agreement | None
    pairs: list[PairAgreement]


def _view(project: Project, pilot: Round) -> RoundView:
    cases = project.cases.filter(kind=Case.Kind.PILOT, settled_at=None, assignment__round=pilot)
    open_cases = dict(cases.values_list("document", "pk"))
    documents: dict[int, RoundDocument] = {}
    people = set()
    for name, state, pk, doc_id, title, fate in pilot.assignments.order_by("id").values_list(
        "user__username", "state", "document", "document__doc_id", "document__title", "document__state"
    ):
        row = documents.setdefault(pk, RoundDocument(pk, doc_id, title, fate, [], [], open_cases.get(pk)))
        people.add(name)
        if state != Assignment.State.TAKEN_BACK:
            (row.waiting_for if state == Assignment.State.OPEN else row.submitted).append(name)
    return RoundView(
        pilot.number,
        pilot.schema.number,
        pilot.makes_gold,
        pilot.created_at,
        sorted(people),
        list(documents.values()),
        agreement.overall(project, pilot.pk),
        agreement.by_pair(project, pilot.pk),
    )


class RoundSummary(Struct):
    number: int
    schema_version: int
    created_at: datetime
    unfinished: bool
    compared: int
    scores: dict[str, float | None] | None


@endpoint("GET", in_project(DIRECTOR))
def list_rounds(project: Project) -> list[RoundSummary]:
    counts = agreement.summed(project.comparisons.filter(round__isnull=False), "round")
    waiting = project.assignments.filter(purpose=Purpose.PILOT, state=Assignment.State.OPEN)
    unfinished = set(waiting.values_list("round", flat=True))
    rounds = []
    for pk, number, version, created_at in project.rounds.values_list(
        "pk", "number", "schema__number", "created_at"
    ):
        found = counts.get((pk,))
        compared, scores = (found["documents"], agreement.f1_scores(found)) if found else (0, None)
        rounds.append(RoundSummary(number, version, created_at, pk in unfinished, compared, scores))
    return sorted(rounds, key=lambda summary: summary.number)


class NewRound(Struct):
    """The seed documents are `documents`, or else those of the round `repeat`, or else `size` of the queue."""

    people: Annotated[list[Id], Meta(max_length=20)]
    documents: Annotated[list[Id], Meta(max_length=LARGEST_ROUND)] = []
    repeat: Id | None = None
    size: Annotated[int, Meta(ge=1, le=LARGEST_ROUND)] = 10
    makes_gold: bool = False


@endpoint("POST", in_project(DIRECTOR), status=201)
def start_round(project: Project, user: User, body: NewRound) -> RoundView:
    documents = body.documents or pilots.seed_documents(project, body.size, body.repeat)
    return _view(project, pilots.start_round(project, user, body.people, documents, body.makes_gold))


@endpoint("GET", in_project(DIRECTOR))
def read_round(project: Project, number: int) -> RoundView:
    return _view(project, get_object_or_404(project.rounds, number=number))


@endpoint("POST", in_project(DIRECTOR))
def close_round(project: Project, user: User, number: int) -> None:
    """Stop waiting for those who have not finished, and compare what has been submitted."""
    pilots.close_round(project, user, number)
