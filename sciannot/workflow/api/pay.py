"""Rates and statements. A member sees their own; a director sees everyone's."""

from datetime import date, datetime
from decimal import Decimal
from typing import Literal

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from msgspec import Struct, convert

from sciannot.accounts.models import User
from sciannot.api import endpoint
from sciannot.fields import Id
from sciannot.projects.access import in_project, roles_of
from sciannot.projects.models import DIRECTOR, Project
from sciannot.workflow import pay
from sciannot.workflow.models import Statement


class RateView(Struct):
    kind: Literal["annotation", "inspection", "adjudication", "pilot", "qualification"]
    unit: Literal["document", "hour"]
    amount: Decimal | None


class StatementView(Struct):
    id: int
    name: str
    start: date
    end: date
    total: Decimal
    currency: str
    issued_at: datetime


class Pay(Struct):
    currency: str
    rates: list[RateView]
    owed: list[pay.Owed]
    statements: list[StatementView]


def _visible(project: Project, user: User) -> Q:
    return Q() if DIRECTOR in roles_of(project, user) else Q(user=user)


def _statement(row: Statement) -> StatementView:
    return StatementView(
        row.pk, row.user.username, row.start, row.end, row.total, row.currency, row.issued_at
    )


@endpoint("GET", in_project())
def read_pay(project: Project, user: User) -> Pay:
    statements = project.statements.filter(_visible(project, user)).select_related("user").defer("csv")
    return Pay(
        project.currency,
        convert(list(project.rates.order_by("id")), list[RateView], from_attributes=True),
        pay.owed(project, project.work.filter(_visible(project, user))),
        [_statement(row) for row in statements.order_by("-id")],
    )


class Rates(Struct):
    """A kind that is left out, or has a null amount, has no rate."""

    rates: list[RateView]


@endpoint("PUT", in_project(DIRECTOR))
def set_rates(project: Project, user: User, body: Rates) -> None:
    pay.set_rates(project, user, {r.kind: (r.unit, r.amount) for r in body.rates if r.amount is not None})


class NewStatement(Struct):
    user: Id
    start: date
    end: date


@endpoint("POST", in_project(DIRECTOR), status=201)
def issue_statement(project: Project, user: User, body: NewStatement) -> StatementView:
    """Freeze a person's work from `start` to `end`, both included, at today's rates."""
    return _statement(pay.issue_statement(project, user, body.user, body.start, body.end))


@endpoint("GET", in_project())
def download_statement(project: Project, user: User, statement_id: int) -> HttpResponse:
    """The statement as CSV, exactly as it was issued."""
    row = get_object_or_404(project.statements.filter(_visible(project, user)), pk=statement_id)
    name = f"{project.slug}-{row.user.username}-{row.start}-{row.end}.csv"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(row.csv.encode("utf-8-sig"), "text/csv; charset=utf-8", headers=headers)
