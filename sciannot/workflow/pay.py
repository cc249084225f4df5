"""Rates, what is owed, and statements."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date
from decimal import ROUND_HALF_UP, Decimal

from django.db.models import Max, Min, Q, QuerySet, Sum
from django.shortcuts import get_object_or_404
from msgspec import Struct

from extraction.errors import InputError
from extraction.formats.tables import csv_text
from sciannot.accounts.models import User
from sciannot.projects.changes import audit, changing
from sciannot.projects.models import DIRECTOR, Project
from sciannot.workflow.models import Rate, Statement, Work

CENT = Decimal("0.01")


class PayLine(Struct):
    """One kind of work. `amount` is None while the kind has no rate."""

    kind: str
    documents: int
    hours: Decimal
    unit: str | None
    rate: Decimal | None
    amount: Decimal | None


class Owed(Struct):
    """A person's work that is on no statement yet, at today's rates."""

    user: int
    name: str
    start: date
    end: date
    lines: list[PayLine]
    total: Decimal


def set_rates(project: Project, actor: User | None, rates: Mapping[str, tuple[str, Decimal]]) -> None:
    """Replace the rates: for each kind of work, a unit and an amount. Issued statements do not change."""
    for kind, (_, amount) in rates.items():
        if not amount.is_finite() or not 0 <= amount < 10**9 or amount != amount.quantize(CENT):
            raise InputError(f"The rate for {kind} must be an amount from 0, with at most two decimals.")
    with changing(project, actor, DIRECTOR):
        project.rates.all().delete()
        for kind, (unit, amount) in rates.items():
            project.rates.create(kind=kind, unit=unit, amount=amount)
        summary = ", ".join(f"{kind} {amount} per {unit}" for kind, (unit, amount) in rates.items())
        audit(project, actor, "set the rates", summary)


def owed(project: Project, work: QuerySet[Work]) -> list[Owed]:
    rates = {rate.kind: rate for rate in project.rates.all()}
    names = dict(User.objects.values_list("pk", "username"))
    lines: dict[int, list[PayLine]] = defaultdict(list)
    days: dict[int, list[date]] = defaultdict(list)
    sums = work.filter(statement=None).values_list("user", "kind").order_by("user", "kind")
    for user, kind, documents, seconds, *span in sums.annotate(
        Sum("documents"), Sum("seconds"), Min("day"), Max("day")
    ):
        lines[user].append(_line(kind, documents, seconds, rates.get(kind)))
        days[user] += span
    return [
        Owed(user, names[user], min(days[user]), max(days[user]), own, _total(own))
        for user, own in lines.items()
    ]


def _line(kind: str, documents: int, seconds: float, rate: Rate | None) -> PayLine:
    hours = (Decimal(seconds) / 3600).quantize(Decimal("0.0001"))
    if rate is None:
        return PayLine(kind, documents, hours, None, None, None)
    amount = rate.amount * (hours if rate.unit == Rate.Unit.HOUR else documents)
    return PayLine(kind, documents, hours, rate.unit, rate.amount, amount.quantize(CENT, ROUND_HALF_UP))


def _total(lines: Iterable[PayLine]) -> Decimal:
    return sum((line.amount for line in lines if line.amount), Decimal("0.00"))


def issue_statement(project: Project, actor: User | None, user_id: int, start: date, end: date) -> Statement:
    """Freeze one person's work of these days, both included. No work is ever on two statements."""
    with changing(project, actor, DIRECTOR, even_archived=True):
        # An administrator can adjudicate without being a member.
        workers = User.objects.filter(
            Q(pk__in=project.members.values("user")) | Q(pk__in=project.work.values("user"))
        )
        name = get_object_or_404(workers, pk=user_id).username
        work = project.work.filter(user=user_id, day__range=(start, end), statement=None)
        due = next(iter(owed(project, work)), None)
        if due is None:
            raise InputError(f"{name} has no work from {start} to {end} that is not on a statement already.")
        if unpriced := [line.kind for line in due.lines if line.amount is None]:
            raise InputError(f"Set a rate for {' and '.join(unpriced)} first; 0 leaves it unpaid.")
        statement = project.statements.create(
            user_id=user_id,
            start=start,
            end=end,
            total=due.total,
            currency=project.currency,
            csv=_csv(project, due, start, end),
        )
        work.update(statement=statement)
        audit(
            project, actor, "issued a statement", f"{name}, {start} to {end}: {due.total} {project.currency}"
        )
    return statement


def _csv(project: Project, due: Owed, start: date, end: date) -> str:
    head = [
        "project",
        "person",
        "from",
        "to",
        "work",
        "documents",
        "active_hours",
        "per",
        "rate",
        "amount",
        "currency",
    ]
    who = [project.name, due.name, str(start), str(end)]
    rows = [
        [
            *who,
            line.kind,
            line.documents,
            str(line.hours),
            line.unit,
            str(line.rate),
            str(line.amount),
            project.currency,
        ]
        for line in due.lines
    ]
    return csv_text([head, *rows, [*who, "total", "", "", "", "", str(due.total), project.currency]])
