"""No work is lost, whatever happens to the network, the login, the server or the tab."""

import json
import re

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from extraction.events import SCIEVENTS, Event, Schema
from extraction.events.renames import Renames
from extraction.formats.scievents import write_documents
from sciannot.corpus.models import Revision
from sciannot.workflow.models import Assignment
from sciannot.workflow.schema_change import apply_schema
from tests.editor.desk import SHORT, failing, hurry
from tests.editor.driver import Editor, content
from tests.product import product  # noqa: F401

PROPOSE, READ, OUTPERFORM = SHORT.events

pytestmark = pytest.mark.usefixtures("interception")


def not_saved(editor, status):
    expect(editor.page.locator("#save")).to_have_attribute("data-status", status)
    expect(editor.page.locator("#save")).to_have_text("Not saved")


def test_a_save_that_arrives_late_overwrites_nothing(desk, blank):
    held = []
    with failing(blank, "**/draft/", lambda route: (held.append(route.request), route.abort())):
        blank.enter([READ])
        not_saved(blank, "offline")
        blank.enter([OUTPERFORM])
    blank.saved()
    assert blank.page.request.fetch(held[0]).status == 409
    blank.page.reload()
    assert desk.draft(blank) == content([READ, OUTPERFORM])


def test_a_save_whose_answer_is_lost_is_no_clash(desk, blank):
    with failing(blank, "**/draft/", lambda route: (route.fetch(), route.abort())):
        blank.enter([READ])
        not_saved(blank, "offline")
        blank.enter([OUTPERFORM])
    assert desk.draft(blank) == content([READ, OUTPERFORM])


def test_offline_edits_survive_a_closed_tab(desk, blank):
    desk.context.set_offline(True)
    events = [*SHORT.events, Event("WKS", (14,))]
    blank.enter(events)
    not_saved(blank, "offline")
    # A closing tab tries to save once more, just as Chromium stops pretending that it is offline.
    blank.page.evaluate("() => { fetch = () => Promise.reject(new TypeError()); }")
    blank.page.close()
    desk.context.set_offline(False)
    again = desk.open()
    expect(again.page.locator("#message")).to_contain_text("recovered")
    assert desk.draft(again) == content(events)
    assert again.page.evaluate("localStorage.length") == 0


def test_edits_wait_for_a_new_login(desk, blank):
    # Any answer to the old login clears the cookie, so none may come after the new one. Saves go one at a time.
    blank.checked()
    with failing(blank, "**/check/"):
        Session.objects.all().delete()
        blank.enter([READ])
        not_saved(blank, "logged-out")
    expect(blank.page.get_by_role("link", name="Log in again")).to_have_attribute(
        "href", re.compile("/login/")
    )
    desk.log_in(desk.team.annotator)
    blank.saved()
    assert desk.draft(blank) == content([READ])


def test_edits_survive_a_restart_of_the_server(product, page, tmp_path):  # noqa: F811
    write_documents([SHORT.from_text("short", SHORT.text, SHORT.sentences)], tmp_path / "new.json")
    product.cli("project", "create", "acl")
    product.cli("import", "acl", tmp_path / "new.json")
    product.cli("user", "add", "ann", "--project", "acl", "--role", "annotator")
    product.login(page, "ann")
    page.goto(f"{product.url}/projects/acl/work/annotate/")
    editor = Editor(page)
    editor.saved()
    product.stop()
    editor.enter(SHORT.events)
    not_saved(editor, "offline")
    product.start()
    editor.saved()
    path = f"{product.url}/api/assignments/{page.locator('#editor').get_attribute('data-assignment')}/"
    assert content(page.request.get(path).json()["events"]) == content(SHORT.events)


def test_a_failed_submit_stays_on_screen_and_a_retry_submits_once(desk):
    editor = desk.drafted()
    mishaps = [
        (lambda route: route.fulfill(status=500, body="<h1>Server error</h1>"), 0),
        (lambda route: route.abort("timedout"), 0),
        (lambda route: (Session.objects.all().delete(), route.continue_()), 0),
        (lambda route: (route.fetch(), route.abort()), 1),
    ]
    to_come = [mishap for mishap, _ in mishaps]
    editor.page.route("**/submit/", lambda route: to_come.pop(0)(route), times=len(mishaps))
    editor.checked()  # a late answer to the old login would clear the new one's cookie
    for _, revisions in mishaps:
        editor.press("Control+Enter")
        expect(editor.page.locator("#message")).to_contain_text("Not submitted")
        assert (editor.page.locator(".event").count(), Revision.objects.count()) == (3, revisions)
        desk.log_in(desk.team.annotator)
    editor.submit()
    assert content(Revision.objects.get().events_under(desk.team.project.schema)) == content(SHORT.events)


def clashing_tab(desk, first):
    """A second tab that labels another event than the first, and is the later to save."""
    second = desk.open()
    with failing(second, "**/draft/"):
        second.enter([OUTPERFORM])
        first.enter([READ])
        first.saved()
    hurry(second)
    second.page.wait_for_selector("#clash")
    return second


@pytest.mark.parametrize(
    ("side", "kept", "other"), [("mine", OUTPERFORM, READ), ("theirs", READ, OUTPERFORM)]
)
def test_two_tabs_that_clash_show_both_versions(desk, blank, side, kept, other):
    second = clashing_tab(desk, blank)
    expect(second.page.locator("#mine")).to_contain_text("strong baselines")
    expect(second.page.locator("#theirs")).to_contain_text("old recipes")
    assert desk.draft(blank) == content([READ])
    second.page.locator(f"#{side} button").click()
    assert desk.draft(second) == content([kept])
    second.press("Control+z")
    assert desk.draft(second) == content([other])


def test_a_clash_left_unsettled_is_put_again_after_a_reload(desk, blank):
    second = clashing_tab(desk, blank)
    second.page.reload()
    second.page.locator("#theirs", has_text="strong baselines").get_by_role("button").click()
    assert desk.draft(second) == content([OUTPERFORM])


def test_a_stale_tab_cannot_submit_work_that_it_has_not_shown(desk):
    stale = desk.drafted()
    other = desk.open()
    other.press("[", "Delete")
    other.saved()
    stale.press("Control+Enter")
    expect(stale.page.locator("#mine")).to_contain_text("strong baselines")
    assert Revision.objects.count() == 0


def test_edits_to_work_that_was_taken_away_can_be_downloaded(desk, blank):
    Assignment.objects.update(state=Assignment.State.TAKEN_BACK, seat=None)
    blank.enter([READ])
    not_saved(blank, "closed")
    blank.page.reload()
    with blank.page.expect_download() as download:
        blank.page.get_by_role("button", name="Download them").click()
    assert '"offsets":[7,8]' in download.value.path().read_text()
    blank.page.get_by_role("button", name="Discard them").click()
    expect(blank.page.locator("#save")).to_have_text("Read-only: taken back")


def test_only_time_with_recent_input_counts_as_active(desk):
    desk.queue(SHORT)
    desk.context.clock.install(time=0)
    desk.context.clock.pause_at(3600)
    editor = desk.open()
    for seconds in (20, 600):
        editor.press("ArrowRight")
        desk.context.clock.fast_forward(seconds * 1000)
    with editor.page.expect_request("**/draft/") as save:
        editor.press("p")
        hurry(editor)
    assert save.value.post_data_json["active_seconds"] == 80


def test_a_schema_change_during_the_work_carries_it_along(desk):
    editor = desk.drafted()
    editor.checked()  # or the first check could meet the new schema, and reload the page under the keys
    renamed = Schema.from_ontology(
        json.loads(json.dumps(SCIEVENTS.to_ontology()).replace('"CMP"', '"BEAT"').replace("E-CMP", "E-BEAT"))
    )
    apply_schema(desk.team.project, None, renamed, Renames(event_types={"CMP": "BEAT"}))
    editor.press("[", ",", "Delete")
    expect(editor.page.locator("[data-type=BEAT] .filler")).to_have_count(2)
    assert desk.draft(editor) == content([PROPOSE, READ, Event("BEAT", (11,), OUTPERFORM.arguments[:2])])


def test_a_submission_is_not_denied_because_the_next_document_failed_to_come(desk):
    editor = desk.drafted()
    editor.page.route("**/next/", lambda route: route.abort())
    editor.submit()
    expect(editor.page.locator("#finished p")).to_have_text("The server cannot be reached.")
    expect(editor.page.locator("#previous")).to_contain_text("Submitted")
    editor.press("Shift+W")
    expect(editor.page.locator(".event")).to_have_count(3)
    assert desk.stored(editor)["state"] == "open"


@pytest.mark.parametrize("keys", [["Control+Enter"], ["Shift+S", "x", "Enter"]], ids=["submit", "skip"])
def test_saved_work_that_was_taken_away_is_shown_as_such(desk, keys):
    editor = desk.drafted()
    Assignment.objects.update(state=Assignment.State.TAKEN_BACK, seat=None)
    editor.press(*keys)
    expect(editor.page.locator("#save")).to_have_text("Read-only: taken back")
    expect(editor.page.locator("#trouble")).to_have_count(0)


def test_keys_pressed_while_a_submission_is_under_way_change_nothing(desk):
    editor = desk.drafted()
    held = []
    editor.page.route("**/submit/", lambda route: held.append(route))
    editor.press("]")
    with editor.page.expect_request("**/submit/"):
        editor.press("Control+Enter")
    editor.press("Delete", "Control+Enter", "Shift+Q")
    assert [editor.page.locator(part).count() for part in (".event", "#prompt")] == [3, 0]
    [route] = held
    route.continue_()
    expect(editor.page.locator("#finished")).to_be_visible()
    assert editor.page.evaluate("localStorage.length") == 0
