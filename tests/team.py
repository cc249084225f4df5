"""The fixed cast of the tests, and their way to the API."""

from django.db import transaction
from django.test import Client
from django.utils import timezone

from extraction.events import SCIEVENTS
from sciannot.accounts.models import User
from sciannot.accounts.tokens import issue_token
from sciannot.corpus.models import Document, Revision, pack_content
from sciannot.corpus.revisions import listeners, store_revision
from sciannot.corpus.splits import give_split
from sciannot.projects.members import add_roles
from sciannot.projects.setup import change_settings, create_project


class Person:
    """A user with a token. Paths that do not start with / are under the project's part of the API."""

    def __init__(self, name, slug, **fields):
        self.user = User.objects.create(username=name, **fields)
        self.name, self.slug = name, slug
        self.api = Client(headers={"Authorization": f"Token {issue_token(self.user, 'test')}"})

    def request(self, method, path, body=None):
        url = path if path.startswith("/") else f"/api/projects/{self.slug}/{path}"
        if method == "GET":
            return self.api.get(url, body)
        return getattr(self.api, method.lower())(url, body or {}, "application/json")

    def call(self, method, path, body=None):
        """The parsed answer of a call that must succeed."""
        response = self.request(method, path, body)
        assert response.status_code < 300, (response.status_code, response.content)
        return response.json() if response.content else None

    def get(self, path, **query):
        return self.call("GET", path, query)

    def post(self, path, **body):
        return self.call("POST", path, body)

    def refused(self, method, path, status=400, **body):
        """The message of a call that must be refused with `status`."""
        response = self.request(method, path, body)
        assert response.status_code == status, (response.status_code, response.content)
        return response.json()["detail"]

    def browser(self):
        """A client that is logged in, for pages."""
        client = Client()
        client.force_login(self.user, "django.contrib.auth.backends.ModelBackend")
        return client

    def take(self, task="annotate"):
        return self.post("next/", task=task)

    def read(self, assignment):
        return self.get(f"/api/assignments/{assignment['id']}/")

    def save(self, assignment, events, **work):
        body = {"version": assignment["version"], "events": events, **work}
        assignment.update(self.call("PUT", f"/api/assignments/{assignment['id']}/draft/", body))

    def submit(self, assignment, events=None, **body):
        if events is not None:
            self.save(assignment, events)
        return self.post(
            f"/api/assignments/{assignment['id']}/submit/", version=assignment["version"], **body
        )


class Team:
    """A project with a director, an inspector and two annotators, each holding that role alone."""

    def __init__(self, slug="acl", schema=SCIEVENTS):
        self.project = create_project(None, slug, schema=schema)
        self.project.seed = 1
        self.project.save(update_fields=["seed"])
        self.director = self.person("director", "director")
        self.inspector = self.person("inspector", "inspector")
        self.annotator = self.person("annotator", "annotator")
        self.second = self.person("second", "annotator")

    def person(self, name, *roles, **fields):
        slug = self.project.slug
        person = Person(name if slug == "acl" else f"{slug}-{name}", slug, **fields)
        if roles:
            add_roles(self.project, None, person.user, roles)
        return person

    def configure(self, **values):
        change_settings(self.project, None, **values)

    @transaction.atomic
    def add(self, documents, **fields):
        """Rows for library documents: accepted if they have events, else queued. `fields` go on each row."""
        self.project.refresh_from_db()
        rows = []
        for content in documents:
            row = Document.objects.create(
                project=self.project,
                doc_id=content.doc_id,
                title=content.title,
                year=content.year,
                text_hash=content.doc_id[-32:],
                n_tokens=len(content.tokens),
                packed=pack_content(content),
                **fields,
            )
            if content.events:
                row.accepted = store_revision(row, Revision.Kind.IMPORT, None, content.events)
                row.state, row.accepted_at = Document.State.ACCEPTED, timezone.now()
                give_split(row)
                row.save()
                for listener in listeners:
                    listener(row)
            rows.append(row)
        return rows
