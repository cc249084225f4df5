"""Where something is refused, has failed or needs repair, the page says why, and leads on."""

import msgspec
from django.utils import timezone
from playwright.sync_api import expect

from extraction.assistance.doubts import Doubt
from sciannot.accounts.links import reset_link
from sciannot.accounts.models import AccessLink
from sciannot.assist import views
from sciannot.assist.models import Opinion
from tests.assist.cast import drop_event_type
from tests.browser.looking import look
from tests.browser.pressing import press
from tests.jobs.worker import run_queued
from tests.workflow.samples import gold, labelled


def shows(page, name, text):
    expect(page.locator("main")).to_contain_text(text)
    look(page, name)


def log_in(page):
    page.get_by_label("Username").fill("director")
    page.get_by_label("Password").fill("a guess")
    press(page, "Log in")


def test_someone_who_is_locked_out_gets_in_by_a_link_that_works_once(desk, page, settings):
    settings.AXES_FAILURE_LIMIT = 1
    page.goto(desk.url + "/account/")
    log_in(page)
    shows(page, "locked", "The account director is locked for 5 minutes.")
    expect(page.get_by_role("link", name="Try again")).to_have_attribute("href", "/login/?next=/account/")

    expired = reset_link(desk.team.director.user)
    AccessLink.objects.update(expires_at=timezone.now())
    page.goto(desk.url + expired)
    shows(page, "reset-expired", "ask an administrator for a new link")
    expect(page.locator("main a")).to_have_text("Log in")

    link = desk.url + reset_link(desk.team.director.user)
    page.goto(link)
    shows(page, "reset", "New password for director")
    for label in ("New password", "New password confirmation"):
        page.get_by_label(label, exact=True).fill("a-new-long-one")
    press(page, "Set password")
    expect(page.locator("main")).to_contain_text("Your new password is set, and you are logged in.")
    page.goto(link)
    shows(page, "reset-used", "It has been used")
    expect(page.locator("main a")).to_have_text("Your projects")


def test_each_error_page_says_what_to_do(desk, page, monkeypatch):
    page.goto(desk.url + "/login/")
    page.context.clear_cookies()
    log_in(page)
    shows(page, "403-form", "allow cookies for this site")

    desk.log_in(desk.team.director)
    monkeypatch.setattr(views, "under_way", lambda project: 1 / 0)
    for status, path, text in [
        (400, "/projects/acl/documents/?page=0", "Something in this address or form is not valid."),
        (403, "/accounts/", "Only an administrator manages accounts."),
        (404, "/projects/other/", "ask one of its directors for an invitation"),
        (500, "/projects/acl/models/", "If it happens again, tell the administrator"),
    ]:
        assert page.goto(desk.url + path).status == status
        shows(page, str(status), text)


def test_the_schema_leads_to_the_report_of_its_last_change(desk, page):
    team = desk.team
    team.add([labelled("broken")])
    gold(team, 1)
    drop_event_type(team.project, "CMP")
    job = team.director.post("schema/carry-over/")
    run_queued()
    desk.log_in(team.director)
    page.goto(desk.url + "/projects/acl/schema/")
    expect(page.get_by_role("link", name="what became of")).to_have_attribute("href", job["url"])
    page.goto(desk.url + job["url"])
    shows(page, "schema-change", "The documents that it broke head the annotators' queue")
    expect(page.locator(".stat .value")).to_have_text(["0", "2"])


def test_probable_mistakes_are_dismissed_or_corrected_from_their_list(desk, page):
    doubts = [
        Doubt(5, "PRP “propose”: Content “<blink>Tango</blink>” APP is unlikely", 0, (1,), (2,)),
        Doubt(4, "WKS “reduce” may be missing", None, (4,)),
    ]
    for risk, row in enumerate(desk.team.add(map(labelled, ("unchecked", "wrong", "right")), split="train")):
        opinion = {"risk": risk, "doubts": msgspec.to_builtins(doubts)} if risk else {}
        Opinion.objects.create(project=row.project, revision=row.accepted, **opinion)
    desk.log_in(desk.team.director)
    page.goto(desk.url + "/projects/acl/models/mistakes/")
    shows(page, "mistakes", "1 document has not been checked.")
    press(page.locator(".doubted").first, "The annotation is right")
    expect(page.locator("main")).to_contain_text("The document is off the list")
    expect(page.locator(".doubted h2")).to_have_text(["Title of wrong"])
    press(page, "Correct it myself")
    assert "Tango" in page.wait_for_selector("#words").text_content()
