"""A director's way through import, statistics, search and export, in a browser, against the real workers."""

import json
import signal
import sqlite3
from contextlib import closing

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from sciannot.demo.corpus import demo_documents
from tests.datasets.helpers import PARSER, as_json, paper, unzipped
from tests.product import Product, running_first, wait_for

MARKUP = "<img src=x onerror=alert(1)>"
SLOW = 60_000
# An import is staged too briefly to be caught for certain. While `hold` exists, it waits before it is published.
_HELD = """
import pathlib, time
from django.db.backends.signals import connection_created

def wait(sql):
    while sql.startswith('UPDATE "corpus_document"') and pathlib.Path(__file__).with_name("hold").exists():
        time.sleep(0.05)

connection_created.connect(lambda connection, **_: connection.connection.set_trace_callback(wait), weak=False)
"""


@pytest.fixture(scope="module")
def product(tmp_path_factory):
    folder = tmp_path_factory.mktemp("product")
    with Product(folder, env=running_first(_HELD, folder)) as running:
        yield running


def test_a_folder_goes_in_and_a_release_comes_out(product, page, tmp_path):
    folder = tmp_path / "corpus"
    (folder / "test").mkdir(parents=True)
    odd = paper("odd", f"We propose {MARKUP} here.\n  WKS propose | Researcher OG We")
    (folder / "test" / "labelled.json").write_bytes(as_json(PARSER, replace(odd, title=MARKUP)))
    (folder / f"{MARKUP}.json").write_bytes(
        as_json(replace(PARSER, doc_id="broken")).replace(b"[0]", b"[99]")
    )
    (folder / ".DS_Store").write_bytes(b"\0")
    product.cli("project", "create", "acl")
    product.cli("user", "add", "dora", "--project", "acl", "--role", "director")
    product.login(page, "dora")
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))

    page.goto(f"{product.url}/projects/acl/import/")
    page.get_by_role("button", name="Preview", exact=True).click()
    expect(page.get_by_role("alert")).to_have_text("Choose a file, or paste some text.")
    page.set_input_files("#folder", folder)
    page.get_by_role("button", name="Preview", exact=True).click()
    expect(page.locator("#outcome")).to_contain_text("2 documents and 3 events", timeout=SLOW)
    expect(page.locator("#outcome")).to_contain_text("The import would stop at corpus/")
    expect(page.locator("#notes")).to_contain_text(f"corpus/{MARKUP}.json, record 1")
    page.get_by_label("Leave the broken records out").check()
    page.click("#confirm")
    expect(page.locator("#outcome")).to_contain_text("Imported 2 documents", timeout=SLOW)

    page.get_by_role("link", name="Statistics").click()
    page.select_option("#split", "test")
    page.wait_for_url("**split=test**")
    page.locator("#event_types").get_by_role("link", name="WKS").click()
    expect(page.locator("#total")).to_have_text("1 trigger in 1 document")
    expect(page.locator(".hits a")).to_contain_text(MARKUP[:20])
    assert page.locator("main img").count() == 0

    page.get_by_role("link", name="Consistency").click()
    page.get_by_role("link", name="WKS · 1").click()
    page.get_by_label("What to repair").fill("Propose is PRP.")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Reopen 1 document").click()
    expect(page.locator("#total")).to_have_text("0 triggers")

    page.get_by_role("link", name="Export").click()
    expect(page.locator("#left-out")).to_contain_text("1 in the queue")
    page.get_by_label("Name").fill("v1.0")
    page.get_by_label("Licence").fill("cc-by-4.0")
    page.get_by_role("button", name="Make the release").click()
    with page.expect_download(timeout=SLOW) as download:
        page.click("#download", timeout=SLOW)
    assert download.value.suggested_filename == "acl-v1.0.zip"
    assert json.loads(unzipped(download.value.path().read_bytes())["test.json"]) == json.loads(
        as_json(PARSER)
    )
    assert faults == []


def test_an_import_whose_worker_is_killed_ends_whole(product, page, tmp_path):
    sample = demo_documents()[0]
    copies = [replace(sample, doc_id=f"d{n}", text=f"{sample.text} {n}") for n in range(2000)]
    (tmp_path / "all.json").write_bytes(as_json(*copies))
    product.cli("project", "create", "big")
    token = product.cli("user", "add", "dora", "--project", "big", "--role", "director", "--token")
    product.login(page, "dora")
    [worker] = product.children("worker", "general")
    page.goto(f"{product.url}/projects/big/import/")
    page.set_input_files("#files", tmp_path / "all.json")
    (product.folder / "hold").touch()
    page.click("#import-now")
    with closing(sqlite3.connect(product.home / "sciannot.sqlite3")) as database:
        staged = "SELECT count(*) FROM corpus_document WHERE state = 'staged'"
        wait_for(lambda: database.execute(staged).fetchone()[0], pause=0.01)
        worker.send_signal(signal.SIGKILL)
        assert database.execute(staged).fetchone()[0] > 0
    (product.folder / "hold").unlink()
    expect(page.locator("#outcome")).to_contain_text("Imported 2,000 documents", timeout=SLOW)
    assert product.api("GET", "/api/projects/big/statistics/?state=any", token=token)[1]["documents"] == 2000
