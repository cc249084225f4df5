"""A director, an annotator and an inspector do the whole job in their browsers, against `sciannot serve`."""

import json
import zipfile
from xml.sax.saxutils import escape

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from extraction.events import SCIEVENTS
from extraction.formats.scievents import document_record
from tests.assist.cast import abstracts
from tests.browser.looking import look
from tests.browser.pressing import follow
from tests.editor.desk import SHORT
from tests.editor.driver import Editor, content
from tests.product import PASSWORD, PATIENCE, Product, running_first, wait_for

SLOW = 1000 * PATIENCE
# What a run learns in so many seconds, and how long it can be watched, would depend on the machine.
_COUNTED_TRAINING = """
import pathlib, time
from msgspec.structs import replace
from extraction import models

def train(documents, dev, schema, folder, run, report, train=models.train):
    train(documents, dev, schema, folder, replace(run, minutes=None, steps=40), report)
    while not pathlib.Path(__file__).with_name("watched").exists():
        time.sleep(0.1)

models.train = train
"""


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


def as_json(documents):
    return json.dumps([document_record(document) for document in documents])


@pytest.fixture
def product(tmp_path):
    env = running_first(_COUNTED_TRAINING, tmp_path) | {"SCIANNOT_TRAIN_MINUTES": "1"}
    with Product(tmp_path, env=env) as running:
        yield running
        assert "Traceback" not in running.log


@pytest.fixture
def sign_up(new_context):
    def at(link, name):
        page = new_context().new_page()
        page.goto(link)
        page.get_by_label("Username").fill(name)
        for field in page.locator("[type=password]").all():
            field.fill(PASSWORD)
        if name != "inspector":  # whose page is the annotator's
            look(page, f"sign-up-{name}")
        page.locator("main button").click()
        page.wait_for_url(lambda url: url != link)
        return page

    return at


def tab(page, name):
    follow(page.get_by_role("navigation", name="Project").get_by_role("link", name=name))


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


def steps_done(director, home):
    director.goto(home)
    return director.locator("#next-steps .done > a").all_inner_texts()


def test_the_whole_job(product, sign_up):
    director = sign_up(product.welcome, "director")
    home, annotator, inspector = set_up(director, sign_up)
    product.fix_draws()
    assert steps_done(director, home) == ["Import abstracts", "Invite annotators and an inspector"]

    return_and_accept(home, annotator, inspector)
    director.goto(home)
    expect(director.locator("#progress")).to_contain_text("2 of 2 accepted")
    follow(director.get_by_role("link", name="every conflict"))
    expect(director.locator("#conflicts tbody tr")).to_have_count(3)
    expected = dict.fromkeys(["2024.test-main.1", "2024.test-main.2"], content(SHORT.events))

    api = f"{product.url}/api/projects/recipes/"
    earlier, queued = abstracts(20), abstracts(3, labelled=False, start=20)
    train_unasked(product, director, api, earlier, queued)
    assert steps_done(director, home)[-1] == "Train a model"
    expected |= {document.doc_id: content(document.events) for document in earlier}
    expected |= use_suggestions(home, annotator, product.url)
    (origins,) = director.request.get(f"{api}assistance/worth/").json()["origins"]
    counts = {"accepted": 1, "edited": 0, "completed": 1, "typed": 0, "unused": 1}
    assert origins == {"model": 1, "documents": 1, **counts}
    begin(inspector, home, "Inspect").submit()

    tab(director, "Export")
    director.locator("#export button").click()
    with director.expect_download(timeout=SLOW) as download:
        director.locator("#download").click(timeout=SLOW)
    with zipfile.ZipFile(download.value.path()) as archive:
        files = {name.removesuffix(".json"): json.loads(archive.read(name)) for name in archive.namelist()}
    assert (files.pop("ontology"), set(files)) == (SCIEVENTS.to_ontology(), {"train", "dev", "test"})
    assert {r["doc_id"]: content(r["events"]) for records in files.values() for r in records} == expected


def set_up(director, sign_up):
    """The address of a new project with two abstracts, and the pages of its annotator and inspector."""
    look(director, "home-empty")
    director.get_by_label("Name").fill("Recipes")
    director.get_by_role("button", name="Create project").click()
    director.wait_for_url("**/projects/recipes/")
    home = director.url
    look(director, "overview-empty")

    volumes = anthology(["CookBank", "DishSet"], ["Unwanted"])
    upload(director, "2024.test.xml", volumes, "Imported 2 documents", volumes="main")
    people = {}
    for role in ("annotator", "inspector"):
        tab(director, "Team")
        for box in director.locator("#invite [type=checkbox]").all():
            box.set_checked(box.get_attribute("value") == role)
        director.get_by_role("button", name="Make link").click()
        expect(director.locator("output")).to_contain_text("/join/")
        people[role] = sign_up(director.locator("output").inner_text(), role)
    return home, *people.values()


def return_and_accept(home, annotator, inspector):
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


def train_unasked(product, director, api, earlier, queued):
    tab(director, "Models")
    expect(director.get_by_text("A run starts by itself at 20 accepted documents")).to_be_visible()
    upload(director, "train.json", as_json(earlier), "Imported 20 documents")
    upload(director, "more.json", as_json(queued), "Imported 3 documents")
    wait_for(lambda: director.request.get(f"{api}models/").json(), pause=0.5)
    tab(director, "Models")
    expect(director.get_by_role("img", name="Training loss")).to_be_visible(timeout=SLOW)
    (product.folder / "watched").touch()
    expect(director.locator("#active")).to_contain_text("Version 1 is active", timeout=SLOW)
    wait_for(
        lambda: (
            ("suggest", "done")
            in [(j["kind"], j["state"]) for j in director.request.get(f"{api}jobs/").json()]
        ),
        pause=0.5,
    )
    director.get_by_role("link", name="Try it").click()
    director.get_by_label("An abstract").fill("We propose a ranker for dialogue .")
    director.get_by_role("button", name="Extract events").click(timeout=SLOW)
    expect(director.locator("mark.trigger").first).to_have_text("propose", timeout=SLOW)


def use_suggestions(home, annotator, url):
    """Accept one suggested event, reject the other, and enter it with completions. Gives what was submitted."""
    editor = begin(annotator, home, "Annotate")

    def stored():
        shown = annotator.locator("#editor").get_attribute("data-assignment")
        return annotator.request.get(f"{url}/api/assignments/{shown}/").json()

    # Of ten documents, two go to dev and test, and come without help.
    while not (work := stored())["suggestions"]:
        assert not work["completions"]
        editor.answer("Shift+S", "A control")
        expect(annotator.locator(f'#editor[data-assignment="{work["id"]}"]')).to_have_count(0)
    expect(annotator.locator(".event.suggested")).to_have_count(2)
    editor.press("Enter", "Delete")
    expect(annotator.locator(".event")).to_have_count(1)
    editor.word(8).click()
    expect(annotator.locator('[data-command="likely"]')).to_be_visible(timeout=SLOW)
    editor.press(";")
    completions = annotator.locator('.focused[data-type="WKS"] [data-role="Researcher"] .completion')
    expect(completions.first).to_contain_text("We")
    editor.press("1")
    editor.saved()
    proposal, statement = events = stored()["events"]
    editor.submit()
    assert (proposal["id"], proposal["event_type"], proposal["trigger"]["offsets"]) == ("s1", "PRP", [1])
    assert [(a["argument_type"], a["offsets"]) for a in statement["arguments"]] == [("Researcher", [7])]
    return {work["document"]["doc_id"]: content(events)}
