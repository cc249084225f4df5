import re

import pytest
from django.http import Http404
from django.test import Client
from django.utils import timezone

from sciannot.accounts.links import find_link, first_account_link, reset_link, spend_link
from sciannot.accounts.models import AccessLink, Token, User
from tests.workflow.samples import EVENTS, queue

pytestmark = pytest.mark.django_db

PASSWORD = "correct-horse-battery"


def sign_up(link, name, password=PASSWORD):
    return Client().post(link, {"username": name, "password1": password, "password2": password})


def set_password(link, password):
    return Client().post(link, {"new_password1": password, "new_password2": password})


def log_in(name, password=PASSWORD, **fields):
    client = Client()
    return client, client.post("/login/", {"username": name, "password": password, **fields})


def shown(response, element):
    return re.search(f'<code id="{element}">(.*?)</code>', response.text)[1]


@pytest.fixture
def ada():
    sign_up(first_account_link(), "ada")
    return log_in("ada")[0]


@pytest.fixture
def ben():
    return User.objects.create_user("ben", password=PASSWORD)


def test_the_first_link_makes_one_administrator_and_then_no_link_works():
    earlier, link = first_account_link(), first_account_link()
    assert "too common" in sign_up(link, "ada", "password").text
    assert sign_up(link, "ada").url == "/"
    assert [sign_up(used, "eve").status_code for used in (link, earlier)] == [404, 404]
    assert list(User.objects.values_list("username", "is_superuser")) == [("ada", True)]
    assert first_account_link() is None


def test_a_link_does_only_its_own_job(ben):
    assert sign_up(reset_link(ben).replace("reset", "welcome"), "eve").status_code == 404
    assert (
        set_password(first_account_link().replace("welcome", "reset"), "another-long-one").status_code == 404
    )


def test_a_reset_link_works_once_and_ends_other_logins(ada, ben):
    old_browser, _ = log_in("ben")
    link = shown(ada.post(f"/accounts/{ben.pk}/reset-link/"), "link")
    assert not AccessLink.objects.filter(digest__contains=link.split("/")[-2]).exists()
    assert [set_password(link, word).status_code for word in ("a-new-long-one", "a-third-long-one")] == [
        302,
        404,
    ]
    assert User.objects.get(pk=ben.pk).check_password("a-new-long-one")
    assert old_browser.get("/account/").url.startswith("/login/")


def test_a_reset_link_has_the_public_address_whichever_the_administrator_came_by(ada, ben, settings):
    settings.PUBLIC_URL = "http://annotate.example"
    link = shown(ada.post(f"/accounts/{ben.pk}/reset-link/"), "link")
    assert link.startswith("http://annotate.example/reset/")


def test_a_link_dies_with_age_or_when_another_is_made(ben):
    replaced, latest = reset_link(ben), reset_link(ben)
    assert [Client().get(link).status_code for link in (replaced, latest)] == [404, 200]
    AccessLink.objects.update(expires_at=timezone.now())
    assert "no longer works" in Client().get(latest).text


def test_a_dead_link_speaks_of_the_first_account_only_until_there_is_one():
    assert "the server prints a new link" in Client().get("/welcome/old/").text
    sign_up(first_account_link(), "ada")
    assert "the server prints" not in Client().get("/welcome/old/").text


def test_ten_wrong_passwords_lock_that_account_alone_until_a_reset(ada, ben):
    for _ in range(10):
        log_in("ben", "a guess")
    assert "locked for 5 minutes" in log_in("ben")[1].text
    assert log_in("ada")[1].url == "/"
    set_password(reset_link(ben), "a-new-long-one")
    assert log_in("ben", "a-new-long-one")[1].url == "/"


def test_login_leads_on_only_within_the_site(ben):
    assert log_in("ben", next="/account/")[1].url == "/account/"
    assert log_in("ben", next="https://elsewhere.example/")[1].url == "/"


def test_a_token_is_shown_once_stored_hashed_and_revoked_at_once(ada):
    key = shown(ada.post("/account/", {"name": "<i>script</i>"}), "key")
    script = Client(headers={"Authorization": f"Token {key}"})
    assert script.get("/api/schema/").status_code == 200
    page = ada.get("/account/").text
    assert "&lt;i&gt;script" in page and key not in page and key not in str(list(Token.objects.values()))
    ada.post(f"/account/tokens/{Token.objects.get().pk}/revoke/")
    assert script.get("/api/schema/").json()["detail"] == "This token is unknown or has been revoked."


def test_disabling_an_account_ends_its_login_and_tokens(ada, ben):
    browser, _ = log_in("ben")
    script = Client(
        headers={"Authorization": f"Token {shown(browser.post('/account/', {'name': 'x'}), 'key')}"}
    )
    ada.post(f"/accounts/{ben.pk}/status/", {"status": "disabled"})
    assert browser.get("/account/").url.startswith("/login/")
    assert script.get("/api/schema/").status_code == 401


def test_the_last_administrator_cannot_step_down(ada):
    me = User.objects.get()
    assert ada.post(f"/accounts/{me.pk}/status/", {"status": "user"}).status_code == 404
    assert User.objects.get().is_superuser


def test_a_link_that_is_being_used_undoes_nothing_that_an_administrator_did_meanwhile(ben):
    old = find_link(reset_link(ben).split("/")[-2])
    new = find_link(reset_link(ben).split("/")[-2])
    with pytest.raises(Http404):
        spend_link(old, old.user)
    new.user.set_password("a-new-long-one")
    User.objects.update(is_active=False)
    spend_link(new, new.user)
    ben.refresh_from_db()
    assert (ben.is_active, ben.check_password("a-new-long-one")) == (False, True)


@pytest.mark.parametrize(("roles", "status"), [(["director"], "disabled"), ([], "user")])
def test_invitations_end_with_the_rights_of_whoever_made_them(ada, team, roles, status):
    other = team.person("other", *roles, is_superuser=not roles)
    (link,) = other.post("invitations/", roles=["director"])["links"]
    assert Client().get(link).status_code == 200
    ada.post(f"/accounts/{other.user.pk}/status/", {"status": status})
    assert sign_up(link, "eve").status_code == 404
    assert team.director.get("invitations/") == []


def test_no_work_is_given_to_a_disabled_account_or_waits_for_one(ada, team):
    for person in (team.second, team.inspector):
        ada.post(f"/accounts/{person.user.pk}/status/", {"status": "disabled"})
    team.configure(double_share=100)
    first, _ = queue(team, 2)
    people = [team.annotator.user.pk, team.second.user.pk]
    assert "qualified annotator" in team.director.refused("POST", "documents/assign/", to=people[1], count=1)
    assert "two or more people" in team.director.refused("POST", "rounds/", people=people)
    team.annotator.submit(team.annotator.take(), EVENTS)
    first.refresh_from_db()
    assert (first.quota, first.state) == (1, "submitted")
    assert team.director.post("documents/accept-waiting/") == {"documents": 1}
