import csv
from datetime import timedelta

from django.utils import timezone

from sciannot.workflow.models import Assignment, Work
from tests.workflow.samples import EVENTS, damaged, gold, inspect, queue


def set_rates(team, **rates):
    body = [{"kind": kind, "unit": unit, "amount": amount} for kind, (amount, unit) in rates.items()]
    team.director.call("PUT", "pay/rates/", {"rates": body})


def after_an_hour():
    Assignment.objects.update(touched_at=timezone.now() - timedelta(hours=1))


def totals(person):
    return {row["name"]: row["total"] for row in person.get("pay/")["owed"]}


def today(person):
    return {"user": person.user.pk, "start": str(timezone.localdate()), "end": str(timezone.localdate())}


def test_a_returned_document_is_paid_once_and_hours_by_active_time(team):
    set_rates(team, annotation=("4.50", "document"), inspection=("20", "hour"))
    queue(team, 1)
    for events in (damaged(3), EVENTS):
        team.annotator.submit(team.annotator.take(), events)
        inspection = team.inspector.take("inspect")
        after_an_hour()
        team.inspector.save(inspection, EVENTS, active_seconds=450)
        team.inspector.submit(inspection)
    assert totals(team.director) == {"annotator": "4.50", "inspector": "5.00"}
    assert totals(team.annotator) == {"annotator": "4.50"}


def test_no_more_time_is_believed_than_has_passed(team):
    queue(team, 1)
    work = team.annotator.take()
    after_an_hour()
    for _ in range(3):
        team.annotator.save(work, EVENTS, active_seconds=10**6)
    team.annotator.submit(work, active_seconds=10**6)
    assert 3600 <= Work.objects.get().seconds < 3660


def test_a_statement_is_frozen_and_no_work_is_on_two(team):
    team.configure(name="=SUM(A1)")
    queue(team, 3)
    for _ in range(2):
        team.annotator.submit(team.annotator.take(), EVENTS)
    assert "Set a rate for annotation" in team.director.refused(
        "POST", "pay/statements/", **today(team.annotator)
    )
    set_rates(team, annotation=("4.50", "document"))
    statement = team.director.post("pay/statements/", **today(team.annotator))
    url = f"pay/statements/{statement['id']}/"
    issued = team.annotator.request("GET", url).content
    rows = list(csv.DictReader(issued.decode("utf-8-sig").splitlines()))
    assert [(r["project"], r["work"], r["documents"], r["amount"]) for r in rows] == [
        ("'=SUM(A1)", "annotation", "2", "9.00"),
        ("'=SUM(A1)", "total", "", "9.00"),
    ]
    assert "not on a statement already" in team.director.refused(
        "POST", "pay/statements/", **today(team.annotator)
    )

    set_rates(team, annotation=("6", "document"))
    team.annotator.submit(team.annotator.take(), EVENTS)
    inspect(team)
    assert team.director.request("GET", url).content == issued
    assert team.director.post("pay/statements/", **today(team.annotator))["total"] == "6.00"
    assert team.second.request("GET", url).status_code == 404


def test_a_rate_must_be_an_amount_of_money(team):
    for amount in ("-1", "1.005", "NaN", "1e30"):
        rates = [{"kind": "pilot", "unit": "hour", "amount": amount}]
        assert "at most two decimals" in team.director.refused("PUT", "pay/rates/", rates=rates)


def test_withdrawn_and_skipped_work_is_no_document(team):
    set_rates(team, annotation=("4.50", "document"))
    queue(team, 1)
    work = team.annotator.take()
    team.annotator.submit(work)
    team.annotator.post(f"/api/assignments/{work['id']}/withdraw/")
    team.annotator.post(f"/api/assignments/{work['id']}/skip/", reason="Odd")
    assert totals(team.director) == {"annotator": "0.00"}


def test_an_administrator_who_is_no_member_can_be_paid(team):
    set_rates(team, adjudication=("2", "document"))
    (document,) = gold(team, 1)
    administrator = team.person("administrator", is_superuser=True)
    administrator.submit(administrator.post(f"documents/{document.pk}/correct/"))
    assert totals(team.director) == {"administrator": "2.00"}
    assert team.director.post("pay/statements/", **today(administrator))["total"] == "2.00"
