"""The loop as people meet it, against the real server and workers."""

from playwright.sync_api import expect

from extraction.formats.scievents import event_records, write_documents
from tests.assist.cast import abstracts
from tests.editor.driver import Editor
from tests.product import Product, wait_for

PATIENT = {"timeout": 240_000}


def test_a_model_appears_unasked_and_its_suggestions_and_a_completion_are_used(tmp_path, page):
    right = {document.doc_id: document for document in abstracts(40)}
    write_documents(abstracts(40, labelled=False), tmp_path / "abstracts.json")
    with Product(tmp_path, env={"SCIANNOT_TRAIN_MINUTES": "1"}) as product:
        product.cli("project", "create", "acl")
        tokens = {
            role: product.cli("user", "add", role, "--project", "acl", "--role", role, "--token")
            for role in ("director", "annotator", "inspector")
        }

        def api(role, method, path, **body):
            path = path if path.startswith("/") else f"/api/projects/acl/{path}"
            status, answer = product.api(method, path, body or None, tokens[role])
            assert status < 300, answer
            return answer

        def hand_in(role, assignment):
            path, document = f"/api/assignments/{assignment['id']}/", right[assignment["document"]["doc_id"]]
            events = event_records(document.events, document.tokens)
            api(role, "POST", f"{path}submit/", **api(role, "PUT", f"{path}draft/", version=0, events=events))

        product.cli("import", "acl", tmp_path / "abstracts.json")
        product.login(page, "director")
        page.goto(f"{product.url}/projects/acl/models/")
        expect(page.get_by_text("A run starts by itself at 20 accepted documents")).to_be_visible()
        for _ in range(23):
            hand_in("annotator", api("annotator", "POST", "next/", task="annotate"))
            hand_in("inspector", api("inspector", "POST", "next/", task="inspect"))
        wait_for(lambda: api("director", "GET", "models/"))
        page.reload()
        expect(page.get_by_role("img", name="Training loss")).to_be_visible(**PATIENT)
        expect(page.locator("#active")).to_contain_text("Version 1 is active", **PATIENT)
        wait_for(
            lambda: any(
                j["kind"] == "suggest" and j["state"] == "done" for j in api("director", "GET", "jobs/")
            )
        )

        # Dev and test documents, one in five, come without suggestions.
        while not (assignment := api("annotator", "POST", "next/", task="annotate"))["suggestions"]:
            assert not assignment["completions"]
            hand_in("annotator", assignment)
        product.login(page, "annotator")
        page.goto(f"{product.url}/projects/acl/work/annotate/")
        editor = Editor(page)
        expect(page.locator(".event.suggested")).to_have_count(2)
        editor.word(1).wait_for()
        editor.press("Enter", "Delete")
        expect(page.locator(".event")).to_have_count(1)

        editor.word(8).click()
        expect(page.locator('[data-command="likely"]')).to_be_visible(**PATIENT)
        editor.press(";")
        expect(
            page.locator('.focused[data-type="WKS"] [data-role="Researcher"] .completion').first
        ).to_contain_text("We")
        editor.press("1")
        editor.saved()
        editor.submit()

        proposal, work = api("annotator", "GET", f"/api/assignments/{assignment['id']}/")["events"]
        assert (proposal["id"], proposal["event_type"], proposal["trigger"]["offsets"]) == ("s1", "PRP", [1])
        assert [(a["argument_type"], a["offsets"]) for a in work["arguments"]] == [("Researcher", [7])]
        (origins,) = api("director", "GET", "assistance/worth/")["origins"]
        assert origins == {
            "model": 1,
            "documents": 1,
            "accepted": 1,
            "edited": 0,
            "completed": 1,
            "typed": 0,
            "unused": 1,
        }
        found = api("director", "POST", "predict/", text="We propose a ranker for dialogue .")
        assert found["document"]["events"][0]["trigger"]["text"] == "propose"
        assert "Traceback" not in product.log
