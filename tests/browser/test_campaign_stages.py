"""A director runs each stage of a campaign in the browser. Others' labels arrive through the API."""

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from benchmarks.campaign_pages import DIRECTOR_PAGES
from tests.browser.looking import look
from tests.browser.pressing import finish_jobs, follow, press
from tests.editor.driver import Editor
from tests.workflow.samples import (
    EVENTS,
    accepted,
    bare,
    damaged,
    gold,
    history,
    inspect,
    labelled,
    plain,
    queue,
)
from tests.workflow.test_quality import grow

MARKUP = "<blink>p < 0.05</blink>"


@pytest.fixture
def team(desk):
    return desk.team


@pytest.fixture
def visit(desk, page):
    page.on("dialog", lambda dialog: dialog.accept())

    def as_person(path, person=None):
        desk.log_in(person or desk.team.director)
        page.goto(f"{desk.url}/projects/acl/{path}")
        return page

    return as_person


def settle_by_key(page, key):
    page.wait_for_selector("#words")
    editor = Editor(page)
    while page.locator(".item[data-status=open]").count():
        editor.press(key)
    editor.submit()


def test_a_pilot_round_is_settled_and_the_schema_revised(team, visit):
    (document,) = queue(team, 1)
    page = visit("schema/rounds/")
    for label in ("annotator", "second", "What the directors settle becomes gold"):
        page.get_by_label(label, exact=True).check()
    press(page, "Start the round")
    for person, mistakes in ((team.annotator, 3), (team.second, 0)):
        person.submit(person.take(), damaged(mistakes))
    page.reload()
    expect(page.locator("#pairs")).to_contain_text("76.9")
    look(page, "round")
    press(page, "Adjudicate")
    settle_by_key(page, "2")
    assert (sorted(map(str, accepted(team, document))), history(team, document)["gold"]) == (
        sorted(map(str, EVENTS)),
        True,
    )

    visit("schema/edit/")
    page.locator('[data-code="PUR"] [name=code]').fill("AIM")
    comparison = page.locator('[data-code="CMP"]')
    comparison.locator('[data-item=roles]:has([name=was][value="Dataset"])').get_by_role("button").click()
    comparison.get_by_role("button", name="Add a role").click()
    page.keyboard.type("Corpus")
    comparison.get_by_label("What the role takes").last.fill("DST, E-PUR")
    press(page, "Preview the change")
    finish_jobs(page)
    expect(page.locator("#changes")).to_contain_text("The CMP role Corpus is added.")
    expect(page.locator("#invalid")).to_have_text("1")
    look(page, "schema-preview")
    press(page, "Apply the change")
    finish_jobs(page)
    assert team.director.get("schema/")["event_types"]["CMP"]["Corpus"] == ["DST", "E-AIM"]
    expect(visit("inbox/").locator(".case")).to_contain_text("Gold to repair")

    visit("schema/")
    page.set_input_files("#ontology", {"name": "o.json", "mimeType": "application/json", "buffer": b"{"})
    page.get_by_role("button", name="Preview the change").click()
    expect(page.get_by_role("alert").last).to_contain_text("o.json is not valid JSON")

    visit("guidelines/edit/").get_by_label("Brief").fill(f"## AIM: Purpose\n\nSay **why**. {MARKUP}")
    press(page, "Save")
    expect(page.locator(".prose")).to_contain_text(f"Say why. {MARKUP}")


def test_a_candidate_is_coached_and_qualified(team, visit):
    queue(team, 1)
    team.add([labelled(f"seed-{n}") for n in range(3)])
    page = visit("documents/?state=accepted")
    page.get_by_label("Choose all on this page").check()
    look(page, "documents-chosen")
    press(page, "Make gold")
    visit("settings/").get_by_label("Require qualification").check()
    page.get_by_label("Gold documents to qualify on").fill("2")
    page.get_by_label("Gold documents in a coaching round").fill("1")
    press(page, "Save settings")

    visit("work/annotate/", team.annotator).wait_for_selector("#words")
    editor = Editor(page)
    editor.enter(EVENTS[1:2])
    editor.submit()
    expect(page.locator(".item[data-kind=correction]")).to_have_count(2)
    team.annotator.submit(team.annotator.take(), damaged(2))

    follow(visit("team/qualification/").get_by_role("link", name="annotator", exact=True))
    page.get_by_label("Feedback on seed-0").fill("Mark the proposal too.")
    press(page.locator("#attempts tbody tr").first, "Send")
    press(page, "Coach")
    team.annotator.submit(team.annotator.take(), EVENTS)
    page.reload()
    look(page, "candidate")
    row = visit("team/qualification/").locator('[data-member="annotator"]')
    expect(row).to_contain_text("Coaching, 1 of 1")
    press(row, "Qualify")
    press(page.locator('[data-member="second"]'), "Decline")
    assert (team.annotator.take()["document"]["doc_id"], team.second.take()) == ("doc-0", None)
    follow(visit("", team.annotator).locator("#own-work tr", has_text="feedback").get_by_role("link"))
    expect(page.locator("#notice")).to_contain_text("Mark the proposal too.")


def test_work_is_assigned_moved_and_kept_when_a_member_goes(team, visit):
    queue(team, 3)
    page = visit("documents/")
    page.get_by_label("Choose doc-2").check()
    expect(page.locator(".bulk").get_by_role("button")).to_have_text(["Assign", "Set aside"])
    page.get_by_label("Annotator to assign to").select_option(label="annotator")
    press(page, "Assign")
    team.annotator.save(team.annotator.take(), EVENTS)
    visit("team/").locator("#move-to").select_option(label="second")
    press(page, "Move")
    expect(page.get_by_role("status").first).to_have_text("Moved 1 document, drafts included.")
    row = page.locator('[data-member="second"]')
    row.get_by_label("Conflicts above which").fill("0")
    press(row, "Save")
    team.second.submit(team.second.take())
    assert inspect(team, damaged(1))["outcome"] == "returned"
    press(row, "Remove")
    expect(row).to_contain_text("Removed")
    team.director.post(
        "documents/assign/", to=team.annotator.user.pk, documents=[team.project.documents.last().pk]
    )
    assert bare(team.annotator.take()["events"]) == damaged(1)


def test_the_inbox_is_emptied_and_a_document_reopened_and_restored(team, visit):
    disputed, _ = team.add([replace(plain(name), title=MARKUP) for name in ("disputed", "skipped")])
    team.annotator.submit(team.annotator.take(), damaged(3))
    inspect(team)
    work = team.annotator.take()
    team.annotator.save(
        work, damaged(1), disputes=[{"key": work["review"]["conflicts"][0]["key"], "text": MARKUP}]
    )
    team.annotator.submit(work)
    url = f"/api/assignments/{team.annotator.take()['id']}/"
    team.annotator.post(url + "questions/", text=MARKUP, offsets=[5, 6])
    team.annotator.post(url + "skip/", reason=MARKUP)

    page = visit("inbox/")
    expect(page.locator(".case", has_text=MARKUP)).to_have_count(3)
    look(page, "inbox")
    page.get_by_label("Your answer").fill("A weakness")
    press(page, "Answer")
    press(page, "Set it aside")
    press(page, "Adjudicate")
    settle_by_key(page, "1")
    expect(visit("inbox/").locator(".empty")).to_be_visible()

    visit(f"documents/{disputed.pk}/").get_by_label("Note for reopening").fill(MARKUP)
    look(page, "document")
    press(page, "Reopen")
    expect(page.locator("#state")).to_have_text("In the queue")
    press(page.locator("#history tr", has_text="Corrected in inspection"), "Restore")
    assert accepted(team, disputed) == EVENTS


def test_quality_leads_to_documents_and_pay_to_a_statement(team, visit):
    queue(team, 1)
    team.annotator.submit(team.annotator.take(), damaged(3))
    inspect(team)
    page = visit("quality/")
    expect(page.locator("#return-rate")).to_have_text("100.0%")
    follow(page.get_by_role("link", name="Confusion"))
    with page.expect_navigation(url="**level=nugget_type**"):
        page.get_by_label("Labels").select_option("nugget_type")
    follow(page.locator(".matrix a"))
    follow(page.locator("#cell a"))
    expect(page.locator("#history")).to_contain_text("Content “Tango” is APP, not MOD")

    row = visit("pay/").locator('[data-member="annotator"]')
    row.get_by_role("button", name="Issue").click()
    expect(row.get_by_role("alert")).to_contain_text("Set a rate for annotation first")
    page.get_by_label("Annotation", exact=True).fill("4.5")
    press(page, "Save rates")
    press(row, "Issue")
    with page.expect_download() as download:
        visit("pay/", team.annotator).get_by_role("link", name="CSV").click()
    assert "annotation,1,0.0000,document,4.50,4.50,EUR" in download.value.path().read_text()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_directors_page_is_sound_empty_and_full(team, visit, page, scheme):
    """Empty pages are looked at in the dark scheme, and full ones in the light."""
    page.emulate_media(color_scheme=scheme)
    team.configure(name=MARKUP)
    paths = [path for path in DIRECTOR_PAGES if "{" not in path and "?" not in path and "/1/" not in path]
    if scheme == "light":
        gold(team, 1)
        parts = {"user": grow(team, 0).user.pk, "document": team.project.documents.get(doc_id="doc-5").pk}
        paths = [*paths, *(path.format(**parts) for path in DIRECTOR_PAGES if "{" in path or "row=" in path)]
    for path in paths:
        look(visit(path), f"{scheme}-{path.replace('/', '-').partition('?')[0]}{'q' * ('?' in path)}")
