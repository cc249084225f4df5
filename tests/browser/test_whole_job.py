"""A director, an annotator and an inspector do the whole job in their browsers, against `sciannot serve`."""

import json
import zipfile
from xml.sax.saxutils import escape

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from extraction.events import SCIEVENTS, Document
from extraction.formats.scievents import document_record, event_records
from tests.browser.looking import look
from tests.editor.desk import SHORT
from tests.editor.driver import Editor, content
from tests.product import PASSWORD, wait_for

SLOW = 180_000
NAMES = [
    "CookBank",
    "DishSet",
    "MealNet",
    "SoupBank",
    "StewSet",
    "BakeNet",
    "RoastBank",
    "SaladSet",
    "PieNet",
    "RiceBank",
    "BeanSet",
    "FishNet",
]


def abstract(name):
    return SHORT.text.replace("CookBank", name)


def anthology(main, other):
    def volume(name, corpora):
        papers = "".join(
            f'<paper id="{n}"><title>Parsing {c}</title><abstract>{escape(abstract(c))}</abstract></paper>'
            for n, c in enumerate(corpora, 1)
        )
        return f'<volume id="{name}"><meta><year>2024</year></meta>{papers}</volume>'

    return f'<collection id="2024.test">{volume("main", main)}{volume("demos", other)}</collection>'


def labelled(names):
    documents = (Document.from_text(name, abstract(name), [abstract(name)]) for name in names)
    return json.dumps([document_record(replace(document, events=SHORT.events)) for document in documents])


@pytest.fixture
def sign_up(new_context):
    def at(link, name):
        page = new_context().new_page()
        page.goto(link)
        page.get_by_label("Username").fill(name)
        for field in page.locator("[type=password]").all():
            field.fill(PASSWORD)
        look(page, f"sign-up-{name}")
        page.locator("main button").click()
        page.wait_for_url(lambda url: url != link)
        return page

    return at


def tab(page, name):
    page.get_by_role("navigation", name="Project").get_by_role("link", name=name).click()
    page.wait_for_load_state()


def upload(page, name, text, outcome, volumes=""):
    tab(page, "Import")
    page.set_input_files("#files", {"name": name, "mimeType": "text/plain", "buffer": text.encode()})
    page.fill("#volumes", volumes)
    page.click("#import-now")
    expect(page.locator("#outcome")).to_contain_text(outcome, timeout=SLOW)


def begin(page, home, task):
    page.goto(home)
    page.get_by_role("link", name=f"{task} the next one").click()
    page.wait_for_selector("#words")
    return Editor(page)


def test_the_whole_job(product, sign_up, tmp_path):
    director = sign_up(product.welcome, "director")
    look(director, "home-empty")
    director.get_by_label("Name").fill("Recipes")
    director.get_by_role("button", name="Create project").click()
    director.wait_for_url("**/projects/recipes/")
    home = director.url
    look(director, "overview-empty")

    upload(
        director, "2024.test.xml", anthology(NAMES[:2], ["Unwanted"]), "Imported 2 documents", volumes="main"
    )
    people = {}
    for role in ("annotator", "inspector"):
        tab(director, "Team")
        for box in director.locator("#invite [type=checkbox]").all():
            box.set_checked(box.get_attribute("value") == role)
        director.get_by_role("button", name="Make link").click()
        expect(director.locator("output")).to_contain_text("/join/")
        people[role] = sign_up(director.locator("output").inner_text(), role)
    annotator, inspector = people.values()

    # The annotator marks only a purpose, and gives it the wrong type of aim: three conflicts.
    proposal, purpose, comparison = SHORT.events
    editor = begin(annotator, home, "Annotate")
    editor.enter([replace(purpose, arguments=(replace(purpose.arguments[0], nugget_type="TAK"),))])
    editor.submit()
    editor.page.goto(home)

    review = begin(inspector, home, "Inspect")
    review.press("Escape", "]", ".", "d")
    review.enter([comparison])
    review.select(proposal.trigger)
    review.new_event("PRP")
    for argument in proposal.arguments:
        review.select(argument.offsets)
        review.fill("PRP", argument.role)
    review.answer("Shift+C", "The proposal is an event too.")
    expect(inspector.locator("#conflict-count")).to_contain_text("3")
    review.submit()
    expect(inspector.locator("#previous")).to_contain_text("Returned")

    annotator.reload()
    expect(annotator.locator("#annotate")).to_contain_text("1 returned to you")
    look(annotator, "overview-annotator")
    editor = begin(annotator, home, "Annotate")
    expect(annotator.locator(".item[data-kind=comment]")).to_contain_text("The proposal is an event too.")
    editor.press("Shift+N")
    while annotator.locator(".item[data-status=open]").count():
        editor.press("Enter")
    editor.submit()
    editor.enter(SHORT.events)
    editor.submit()
    review = begin(inspector, home, "Inspect")
    for _ in range(2):
        review.submit()
        expect(inspector.locator("#previous")).to_contain_text("Accepted")

    director.goto(home)
    expect(director.locator("#progress")).to_contain_text("2 of 2 accepted")
    director.get_by_role("link", name="every conflict").click()
    expect(director.locator("#conflicts tbody tr")).to_have_count(3)

    upload(director, "earlier.json", labelled(NAMES[2:10]), "Imported 8 documents")
    tab(director, "Models")
    director.get_by_label("Minutes").fill("0.25")
    director.get_by_role("button", name="Train", exact=True).click()
    expect(director.locator("#active")).to_contain_text("Version 1 is active", timeout=SLOW)

    # A file named train gives that split, and only the train split gets suggestions.
    queued = [
        document_record(Document.from_text(name, abstract(name), [abstract(name)])) for name in NAMES[10:11]
    ]
    upload(director, "train.json", json.dumps(queued), "Imported 1 document")
    editor = begin(annotator, home, "Annotate")
    api = f"{product.url}/api/assignments/{annotator.locator('#editor').get_attribute('data-assignment')}/"
    suggested = wait_for(lambda: annotator.request.get(api).json()["suggestions"], 120, 0.5)
    assert len(suggested) > 1
    annotator.reload()
    annotator.wait_for_selector(".event.suggested")
    editor.press("Enter")
    editor.saved()
    (taken,) = annotator.request.get(api).json()["events"]
    editor.submit()
    begin(inspector, home, "Inspect").submit()

    tab(director, "Export")
    director.locator("#export button").click()
    with director.expect_download(timeout=SLOW) as download:
        director.locator("#download").click(timeout=SLOW)
    with zipfile.ZipFile(download.value.path()) as archive:
        files = {name.removesuffix(".json"): json.loads(archive.read(name)) for name in archive.namelist()}
    assert files.pop("ontology") == SCIEVENTS.to_ontology()
    assert {split: len(documents) for split, documents in files.items()} == {"train": 9, "dev": 1, "test": 1}
    exported = {record["doc_id"]: record["events"] for documents in files.values() for record in documents}
    assert content(exported.pop(NAMES[10])) == content([taken])
    expected = content(event_records(SHORT.events, SHORT.tokens))
    assert [content(events) for events in exported.values()] == [expected] * 10
