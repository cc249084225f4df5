"""The web benchmarks' calls in SciAnnot, made as its pages make them: with a browser's login."""

import json
import secrets
from collections.abc import Iterable
from statistics import median
from typing import Any

from msgspec.structs import replace

from benchmarks.data_corpus import copies, original
from benchmarks.web_client import CALLS, LIST, NEXT, OPEN, PAGES, SAVE, Client, Saver, median_time, timed
from extraction.events import Document, explicit_links
from extraction.formats.scievents import event_records, write_documents
from tests.product import Product

LIST_AS_HTML, EDITOR = "list page, as HTML", "the editor's page, as HTML"
_LOGINS = """
import json
from django.test import Client
from sciannot.accounts.models import User
from sciannot.projects.access import project_named
from sciannot.projects.members import add_roles
for number in range({people} + 1):
    user, browser = User.objects.create(username=f"person{{number}}"), Client()
    add_roles(project_named({slug!r}), None, user, ["annotator"] if number else ["annotator", "director"])
    browser.force_login(user, "django.contrib.auth.backends.ModelBackend")
    print(json.dumps({{name: cookie.value for name, cookie in browser.cookies.items()}}))
"""


class Campaign:
    """A director who also annotates, and `people` annotators, in a project of copies of `documents`."""

    def __init__(self, product: Product, slug: str, documents: list[Document], people: int) -> None:
        self._product, self._slug, self._documents = product, slug, documents
        self._api = f"/api/projects/{slug}"
        logins = product.shell(_LOGINS.format(slug=slug, people=people)).splitlines()
        self._director, *self._people = (
            Client(product.url, json.loads(login) | {"csrftoken": secrets.token_hex(16)}) for login in logins
        )

    @classmethod
    def of(cls, product: Product, documents: list[Document], people: int) -> Campaign:
        """A new project of as many documents, of which a tenth wait in the queue."""
        product.cli("project", "create", "events")
        campaign, waiting = cls(product, "events", documents, people), len(documents) // 10
        campaign._add(copies(documents, len(documents) - waiting))
        campaign.queue(waiting)
        return campaign

    @property
    def size(self) -> int:
        return self._director.call("GET", f"{self._api}/documents/")["count"]

    def queue(self, count: int) -> None:
        self._add(replace(each, events=()) for each in copies(self._documents, count, self.size))

    def _add(self, documents: Iterable[Document]) -> None:
        file = self._product.folder / "documents.json"
        write_documents(documents, file)
        self._product.cli("import", self._slug, file)
        file.unlink()

    def savers(self) -> list[Saver]:
        return [self._saver(client, client.call("POST", f"{self._api}/next/", {})) for client in self._people]

    def _saver(self, client: Client, work: dict[str, Any]) -> Saver:
        document = original(self._documents, work["document"]["doc_id"])
        whole = event_records(explicit_links(document.events), document.tokens)
        short = [*whole[:-1], whole[-1] | {"arguments": whole[-1]["arguments"][:-1]}]

        def save(turn: int) -> None:
            body = {"version": work["version"], "events": short if turn % 2 else whole, "active_seconds": 1}
            work.update(client.call("PUT", f"/api/assignments/{work['id']}/draft/", body))

        return save

    def calls(self, count: int = CALLS) -> dict[str, float]:
        """Take a new document, save its events, open it with them and submit it, time after time."""
        client = self._director
        times: dict[str, list[float]] = {OPEN: [], NEXT: [], SAVE: [], EDITOR: []}
        for _ in range(count):
            took, work = timed(client.call, "POST", f"{self._api}/next/", {})
            times[NEXT].append(took)
            times[SAVE].append(timed(self._saver(client, work), 0)[0])
            took, opened = timed(client.call, "GET", f"/api/assignments/{work['id']}/")
            times[OPEN].append(took)
            assert (opened["version"], len(opened["events"])) == (1, 10)
            times[EDITOR].append(timed(client.send, "GET", f"/assignments/{work['id']}/")[0])
            client.call("POST", f"/api/assignments/{work['id']}/submit/", {"version": work["version"]})
        html = f"/projects/{self._slug}/documents/?page="
        return {name: median(each) for name, each in times.items()} | {
            LIST: self.list_time(PAGES[:count]),
            LIST_AS_HTML: median_time(lambda page: client.send("GET", f"{html}{page}"), PAGES[:count]),
        }

    def list_time(self, pages: list[int]) -> float:
        def fetch(page: int) -> None:
            assert self._director.call("GET", f"{self._api}/documents/?page={page}")["results"]

        return median_time(fetch, pages)
