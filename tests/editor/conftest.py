import pytest
from django.conf import settings

from extraction.formats.scievents import read_documents, read_schema
from sciannot.demo.corpus import demo_documents
from tests.editor.desk import SHORT, Desk
from tests.editor.server import serving


@pytest.fixture(scope="session")
def demo():
    """The labelled demo abstracts."""
    return [document for document in demo_documents() if document.events]


@pytest.fixture
def desk(transactional_db, context):
    """A team on a live server. The test fails if any page throws, or breaks its content security policy."""
    faults = []
    context.on("weberror", lambda failure: faults.append(failure.error.stack))
    context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    with serving() as url:
        yield Desk(url, context, settings.SESSION_COOKIE_NAME)
        for page in context.pages:
            page.close()
    assert faults == []


@pytest.fixture
def interception(context):
    """Lets a test add routes to an open page.

    Chromium starts to intercept a moment after a page's first route is added, and stops when the last one goes.
    A request made just then escapes or hangs. With this route, it intercepts from the start and never stops.
    """
    context.route("**/never-asked-for", lambda route: route.abort())


@pytest.fixture
def blank(desk):
    """The annotator's editor on the short abstract, without events."""
    desk.queue(SHORT)
    return desk.open()


@pytest.fixture(scope="session")
def cancer_genetics(shared_data):
    """A schema of 40 event types, and its test abstracts."""
    folder = shared_data / "cancer-genetics"
    return read_schema(folder / "ontology.json"), read_documents(folder / "test.json")
