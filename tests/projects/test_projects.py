from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.events import SCIEVENTS
from sciannot.accounts.models import User
from sciannot.projects.draws import chance
from sciannot.projects.models import Project
from sciannot.schemas.markdown import render
from tests.workflow.samples import gold, labelled

SIGN_UP = {"username": "newcomer", "password1": "a long pass phrase", "password2": "a long pass phrase"}


def invitation(team, *roles):
    return team.director.post("invitations/", roles=roles)["links"][0]


def test_the_creator_of_a_project_holds_every_role_under_the_default_rules(team):
    created = team.director.post("/api/projects/", name="Événements 2027")
    assert (created["slug"], created["roles"]) == ("evenements-2027", ["director", "inspector", "annotator"])
    values = team.director.get("/api/projects/evenements-2027/settings/")
    rules = ("inspection_rate", "double_share", "return_threshold", "qualification_required")
    assert [values[name] for name in rules] == [100, 0, 2, False]
    assert "exists already" in team.director.refused("POST", "/api/projects/", slug="acl")
    assert "cannot name a project" in team.director.refused("POST", "/api/projects/", slug="a/b")


def test_a_wrong_setting_is_named_and_nothing_changes(team):
    assert "$.inspection_rate" in team.director.refused(
        "PATCH", "settings/", inspection_rate=101, double_share=5
    )
    assert "unknown field `treshold`" in team.director.refused("PATCH", "settings/", treshold=1)
    assert team.director.get("settings/")["double_share"] == 0


def test_an_invitation_makes_an_account_and_works_once(team):
    link, visitor = invitation(team, "annotator", "inspector"), Client()
    assert "invited as inspector and annotator" in visitor.get(link).text
    assert "match" in visitor.post(link, SIGN_UP | {"password2": "other"}).text
    assert visitor.post(link, SIGN_UP).url == "/projects/acl/"
    assert visitor.get("/api/projects/acl/").json()["roles"] == ["inspector", "annotator"]
    assert Client().post(link, SIGN_UP | {"username": "late"}).status_code == 404
    assert not User.objects.filter(username="late").exists()


def test_an_invitation_adds_to_the_roles_of_someone_who_is_logged_in(team):
    team.annotator.browser().post(invitation(team, "inspector"))
    assert team.annotator.get("")["roles"] == ["inspector", "annotator"]


def test_an_expired_or_revoked_invitation_admits_nobody(team):
    expired = invitation(team, "director")
    team.project.invitations.update(expires_at=timezone.now() - timedelta(seconds=1))
    revoked = invitation(team, "director")
    (listed,) = team.director.get("invitations/")
    team.director.call("DELETE", f"invitations/{listed['id']}/")
    assert [Client().post(link, SIGN_UP).status_code for link in (expired, revoked)] == [404, 404]


def test_a_revoked_role_acts_on_the_next_request(team):
    browser = team.inspector.browser()
    assert browser.get("/projects/acl/work/inspect/").status_code == 200
    team.director.call("PATCH", f"members/{team.inspector.user.pk}/", {"roles": ["annotator"]})
    assert browser.get("/projects/acl/work/inspect/").status_code == 403
    assert team.inspector.request("POST", "next/", {"task": "inspect"}).status_code == 403


def test_the_log_says_who_changed_what(team):
    team.director.call("PATCH", "settings/", {"double_share": 20, "inspection_rate": 100})
    entry = team.director.get("log/")["results"][0]
    assert (entry["actor"], entry["action"], entry["detail"]) == (
        "director",
        "changed settings",
        "double share: 20",
    )


def test_guidelines_take_examples_from_accepted_documents_but_not_from_gold(team):
    team.director.call("PUT", "guidelines/", {"brief": "## PUR: Purpose", "full": "{{examples PUR.Aim}}"})
    gold(team, 1)
    assert "No accepted document has an example of PUR.Aim" in team.annotator.get("guidelines/")["full"]
    team.add([labelled("open")])
    guidelines = team.annotator.get("guidelines/")
    assert guidelines["brief"] == '<h2 data-topic="PUR">PUR: Purpose</h2>\n'
    assert 'reduce</mark> <mark class="argument">label noise</mark>' in guidelines["full"]


@pytest.mark.parametrize(
    "source",
    [
        "<script>alert(1)</script>",
        "[a](javascript:alert(1))",
        "![a](http://example.org/a.png)",
        "| a |\n|--:|\n| <b> |",
    ],
)
def test_markup_in_guidelines_stays_text(source):
    html = render(source, SCIEVENTS, str)
    assert not any(part in html for part in ("<script", 'href="javascript', "<img", "<b>", "style="))


@pytest.mark.django_db
@settings(max_examples=15)
@given(percent=st.integers(0, 100), seed=st.integers(0, 1000))
def test_a_hundred_draws_give_exactly_their_share(percent, seed):
    project = Project(pk=0, seed=seed)
    assert sum(chance(project, "series", percent) for _ in range(100)) == percent


def test_the_whole_api_is_described(team):
    described = team.director.get("/api/schema/")
    save = described["paths"]["/api/assignments/{assignment_id}/draft/"]["put"]
    assert save["requestBody"]["content"]["application/json"]["schema"] == {
        "$ref": "#/components/schemas/Save"
    }
    assert set(described["components"]["schemas"]["Save"]["required"]) == {"version", "events"}
    assert {"200", "204"} <= described["paths"]["/api/projects/{slug}/next/"]["post"]["responses"].keys()


def test_a_removed_directors_invitations_do_not_come_back_with_them(team):
    other = team.person("other", "director")
    other.post("invitations/", roles=["director"])
    for roles in (["annotator"], ["director"]):
        team.director.call("PATCH", f"members/{other.user.pk}/", {"roles": roles})
    assert team.director.get("invitations/") == []
