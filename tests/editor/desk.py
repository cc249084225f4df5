"""A team, a browser, and the short ways between them."""

import json
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from extraction.events import SCIEVENTS
from extraction.formats.scievents import event_records
from sciannot.corpus.models import Document
from sciannot.demo.corpus import read_abstract
from sciannot.jobs.running import run_inline
from sciannot.workflow.suggestions import offer
from tests.editor.driver import Editor, content
from tests.team import Team

SHORT = read_abstract(
    "short",
    """A short abstract
Test, 2024

We propose a new parser to read old recipes.
  PRP propose | Proposer OG We | Content APP a new parser | Target E-PUR read
  PUR read | Aim DST old recipes
It outperforms strong baselines on CookBank.
  CMP outperforms | Arg1 APP a new parser@1 | Arg2 APP strong baselines | Dataset DST CookBank
""",
)
"""Tokens: We 0, propose 1, a new parser 2-4, to 5, read 6, old recipes 7-8, It 10, outperforms 11,
strong baselines 12-13, on 14, CookBank 15."""


def records(document, events=None):
    """Events as the API takes them."""
    return event_records(document.events if events is None else events, document.tokens)


def hurry(editor):
    """Spare a test the editor's wait before it saves or tries again, as a network that comes back does."""
    editor.page.evaluate("dispatchEvent(new Event('online'))")


@contextmanager
def failing(editor, path, mishap=lambda route: route.abort()):
    """Every call to `path` meets this mishap until the block ends, however often the editor tries again.

    Needs the `interception` fixture. The route stays, since removing it would let go of a request in its hands.
    """
    over = False
    editor.page.route(path, lambda route: route.continue_() if over else mishap(route))
    yield
    over = True


class Desk:
    def __init__(self, url, context, session_cookie):
        self.url, self.context, self.session_cookie = url, context, session_cookie
        self.team, self.schema = Team(), SCIEVENTS

    def use_schema(self, schema):
        self.team, self.schema = Team("other", schema), schema

    def queue(self, *documents, **fields):
        """Queue these documents without their events."""
        return self.team.add([replace(document, events=()) for document in documents], **fields)

    def log_in(self, person):
        session = person.browser().cookies[self.session_cookie].value
        self.context.add_cookies([{"name": self.session_cookie, "value": session, "url": self.url}])

    def open(self, person=None, task="annotate", *, path=None, hands=Editor):
        """A new tab with this person's next piece of work."""
        self.log_in(person or self.team.annotator)
        page = self.context.new_page()
        page.goto(self.url + (path or f"/projects/{self.team.project.slug}/work/{task}/"))
        page.wait_for_selector("#words, #finished")
        return hands(page, self.schema)

    def drafted(self, document=SHORT, **options):
        """The annotator's editor on a draft that holds the document's events."""
        self.queue(document)
        self.team.annotator.save(self.team.annotator.take(), records(document))
        return self.open(**options)

    def suggested(self, document, events):
        """The annotator's editor on an untouched document, for which a model suggests these events."""
        [row] = self.queue(document, split=Document.Split.TRAIN)
        offer(self.team.project, [(row, [replace(event, confidence=0.75) for event in events])], model=None)
        return self.open()

    def submitted(self, document=SHORT, events=None):
        """The annotator's assignment, handed in."""
        self.queue(document)
        assignment = self.team.annotator.take()
        self.team.annotator.submit(assignment, records(document, events))
        return assignment

    def stored(self, editor, person=None):
        """The assignment on the screen as the server holds it, once the editor says that it is saved."""
        hurry(editor)
        editor.saved()
        on_screen = editor.page.locator("#editor").get_attribute("data-assignment")
        return (person or self.team.annotator).read({"id": on_screen})

    def draft(self, editor, person=None):
        return content(self.stored(editor, person)["events"])

    def export(self):
        """The documents of all three files that `sciannot export` writes."""
        with TemporaryDirectory() as folder:
            run_inline("export", self.team.project, {"format": "scievents", "folder": folder})
            files = [Path(folder, f"{split}.json") for split in Document.Split.values]
            return [record for file in files for record in json.loads(file.read_text())]
