"""Whole abstracts, entered as a person would enter them, come out exactly as their gold."""

from tests.editor.driver import MouseEditor, content

POINTER_SPY = """for (const type of ["pointerdown", "mousedown", "click"])
  addEventListener(type, () => { window.pointed = true; }, true);"""


def label_all(desk, documents, **options):
    """Label and submit each document as it comes up."""
    desk.team.configure(inspection_rate=0)
    desk.queue(*documents)
    by_id = {document.doc_id: document for document in documents}
    editor = desk.open(**options)
    for _ in documents:
        editor.enter(by_id[editor.page.locator("#editor").get_attribute("data-doc")].events)
        editor.submit()
    return editor


def assert_exported(desk, documents):
    exported = {record["doc_id"]: content(record["events"]) for record in desk.export()}
    assert exported == {document.doc_id: content(document.events) for document in documents}


def test_ten_abstracts_by_keyboard_alone(desk, demo):
    desk.context.add_init_script(POINTER_SPY)
    documents = [*demo[:9], demo[30]]
    editor = label_all(desk, documents)
    assert not editor.page.evaluate("window.pointed")
    assert_exported(desk, documents)


def test_an_abstract_with_every_complex_form_by_mouse_alone(desk, demo):
    label_all(desk, [demo[30]], hands=MouseEditor)
    assert_exported(desk, [demo[30]])


def test_an_abstract_under_forty_event_types_by_type_ahead(desk, cancer_genetics):
    schema, documents = cancer_genetics
    desk.use_schema(schema)
    document = next(document for document in documents if len(document.events) == 25)
    label_all(desk, [document])
    assert_exported(desk, [document])
