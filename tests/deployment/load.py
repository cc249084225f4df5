"""Annotators who save without rest, and who try again as the editor does when a save gets no answer."""

import json
import sqlite3
import threading
import time
from contextlib import closing, contextmanager
from http.client import HTTPException

import psycopg

from tests.product import wait_for
from tests.workflow.samples import EVENTS

IMPORTED = 6000
"""The documents of an import that lasts long enough to be caught in the middle."""
_PREPARE = """
import json
from extraction.events import Document
from sciannot.accounts.models import User
from sciannot.accounts.tokens import issue_token
from sciannot.datasets.importing import store_documents
from sciannot.projects.members import add_roles
from sciannot.projects.setup import create_project

project, tokens = create_project(None, "acl"), []
for number in range(5):
    user = User.objects.create(username=f"person{number}")
    add_roles(project, None, user, ["annotator" if number else "director"])
    tokens.append(issue_token(user, "test"))
texts = [f"{'word ' * 20}{number}" for number in range(10)]
store_documents(project, [Document.from_text(text[-1], text, [text]) for text in texts])
print(json.dumps(tokens))
"""


class Annotator(threading.Thread):
    """Each save names the last acknowledged version, so had that one been lost, the next would get 409."""

    def __init__(self, product, token):
        super().__init__(daemon=True)
        self.product, self.token = product, token
        assignment = product.api("POST", "/api/projects/acl/next/", {}, token)[1]
        self.path = f"/api/assignments/{assignment['id']}/"
        self.acknowledged, self.unanswered, self.refusals = assignment["version"], 0, []
        self.over = threading.Event()

    def run(self):
        while not self.over.is_set():
            version = self.acknowledged
            events = [{**EVENTS[1], "id": f"save{version + 1}"}]
            body = {"version": version, "events": events, "save_id": str(version)}
            try:
                status, answer = self.product.api("PUT", self.path + "draft/", body, self.token)
            except OSError, HTTPException:
                status, answer = None, None
            if status == 200 and answer:
                self.acknowledged = answer["version"]
            elif answer is None or (status, answer["code"]) == (503, "unavailable"):
                self.unanswered += 1
            else:
                self.refusals.append((status, answer))
            time.sleep(0.1 if status == 200 else 0.3)


class Load:
    """A project `acl` and its director's calls. Within `with`, four annotators are at work in it."""

    def __init__(self, product):
        self.product = product
        self.director, *self._tokens = json.loads(product.shell(_PREPARE))

    def __enter__(self):
        self.annotators = [Annotator(self.product, token) for token in self._tokens]
        for annotator in self.annotators:
            annotator.start()
        self.await_saves()
        return self

    def __exit__(self, failure, *_):
        try:
            if not failure:
                self.await_saves()
        finally:
            for annotator in self.annotators:
                annotator.over.set()
            for annotator in self.annotators:
                annotator.join()
        for annotator in [] if failure else self.annotators:
            stored = self.product.api("GET", annotator.path, token=annotator.token)[1]
            assert annotator.refusals == []
            assert stored["version"] == annotator.acknowledged
            assert stored["events"][0]["id"] == f"save{annotator.acknowledged}"

    def _await_more(self, counter, more, meanwhile):
        def reached():
            meanwhile()
            return all(each.refusals or getattr(each, counter) >= count for each, count in wanted.items())

        wanted = {each: getattr(each, counter) + more for each in self.annotators}
        wait_for(reached)
        assert [refusal for each in self.annotators for refusal in each.refusals] == []

    def await_saves(self, meanwhile=lambda: None):
        self._await_more("acknowledged", 3, meanwhile)

    def await_failures(self, meanwhile=lambda: None):
        self._await_more("unanswered", 1, meanwhile)

    def call(self, method, path, body=None):
        status, answer = self.product.api(method, f"/api/projects/acl/{path}", body, self.director)
        assert status < 300, (status, answer)
        return answer

    def await_end(self, job):
        def ended():
            found = self.call("GET", f"jobs/{job['id']}/")
            return found["state"] not in ("queued", "running") and found

        return wait_for(ended, pause=0.3)

    def _database(self):
        if url := getattr(self.product, "database", None):
            return closing(psycopg.connect(url, autocommit=True))
        return closing(sqlite3.connect(self.product.home / "sciannot.sqlite3", timeout=60))

    @contextmanager
    def imports_held(self):
        """On PostgreSQL, an import meanwhile stops short of publishing, where it writes to the audit log."""
        with self._database() as database, database.transaction():
            database.execute("LOCK TABLE projects_auditentry IN SHARE MODE")
            yield

    def start_import(self, name):
        """A job that imports documents whose ids start with `name`, once it has written the first of them."""
        records = ({"doc_id": f"{name}-{n}", "tokens": [name, f"w{n}"]} for n in range(IMPORTED))
        text = "\n".join(json.dumps(each | {"sentences": [" ".join(each["tokens"])]}) for each in records)
        job = self.call("POST", "imports/", {"text": text})
        first = f"SELECT 1 FROM corpus_document WHERE project_id = 1 AND doc_id = '{name}-0'"
        with self._database() as database:
            wait_for(lambda: database.execute(first).fetchall(), pause=0.02)
        return job

    def stored(self, name):
        """How many of those documents the database holds in each state, the unpublished ones too."""
        query = f"SELECT state, count(*) FROM corpus_document WHERE doc_id LIKE '{name}-%' GROUP BY state"
        with self._database() as database:
            return dict(database.execute(query).fetchall())
