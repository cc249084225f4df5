"""One project's life, from its import to its purge, with each command, call and page timed."""

import json
import re
import shutil
import time
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.data_corpus import original
from benchmarks.data_server import timed
from benchmarks.web_client import Client
from extraction.events import Document
from tests.product import PASSWORD, Product

API = "/api/projects/{slug}/"
WORK = "/api/assignments/{assignment_id}/"
PEOPLE = ("director", "annotator", "second", "inspector")
QUERIES = {
    "search/": "?q=cell&event_type=Positive_regulation",
    "examples/": "?offsets=2",
    "compare/": "?first=1&second=1",
}
_SET_UP = f"""
import json
from django.urls import get_resolver
from sciannot.accounts.models import User

for user in User.objects.all():
    user.is_superuser = user.username == "director"
    user.set_password({PASSWORD!r})
    user.save()

def readable(resolver, start):
    for each in resolver.url_patterns:
        if hasattr(each, "url_patterns"):
            yield from readable(each, start + str(each.pattern))
        elif "GET" in getattr(getattr(each.callback, "cls", None), "endpoints", ["GET"]):
            yield start + str(each.pattern)

print(json.dumps(list(readable(get_resolver(), "/"))))
"""
# Forms without a page, and pages that someone who is logged in does not get.
_NO_PAGE = re.compile(r"/(log(in|out)|revoke|reset-link|status|demo)/|<secret>|digest>")


class Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}

    def once[Result](self, name: str, action: Callable[[], Result]) -> Result:
        """Of several under one name, the quickest counts: the first may have warmed a cache."""
        began = time.perf_counter()
        result = action()
        self.seconds[name] = min(time.perf_counter() - began, self.seconds.get(name, float("inf")))
        return result

    def repeated(self, name: str, action: Callable[[], object]) -> None:
        self.seconds[name] = median(timed(action) for _ in range(3))


class Tour:
    """The product's folder holds the three splits, ontology.json, and `queued` texts in texts.jsonl."""

    def __init__(
        self, product: Product, watch: Stopwatch, model: Path, originals: list[Document], queued: int
    ) -> None:
        self.product, self.watch, self.model = product, watch, model
        self.originals, self.queued = originals, queued
        self.parts: dict[str, Any] = {"slug": "cg", "task": "annotate", "number": 1, "model_number": 1}
        self.people: dict[str, Client] = {}

    def go(self) -> None:
        self._commands()
        routes = json.loads(self.product.shell(_SET_UP))
        self.product.start()
        try:
            for name in PEOPLE:
                self.people[name] = Client(self.product.url)
                self.people[name].submit_form("/login/", username=name, password=PASSWORD)
            self._models()
            self._campaign()
            self._datasets()
            self._pages(routes)
            self._changes()
        finally:
            self.product.stop()

    def command(self, line: str) -> None:
        words = [self.model if word == "MODEL" else word for word in line.split()]
        self.watch.once(f"sciannot {line}"[:68], lambda: self.product.cli(*words))

    def call(self, method: str, route: str, by: str = "director", label: str = "", **body: Any) -> Any:
        """A call that starts jobs lasts until they are done."""
        path = route if route.startswith("/") else API + route
        return self.watch.once(
            f"{method} {path.removeprefix(API)} {label}".strip(),
            lambda: self._done(self.people[by].call(method, path.format(**self.parts), body)),
        )

    def upload(self, route: str, field: str, file: Path) -> Any:
        head = f'--edge\r\nContent-Disposition: form-data; name="{field}"; filename="{file.name}"\r\n\r\n'
        form = head.encode() + file.read_bytes() + b"\r\n--edge--\r\n"
        request = "POST", (API + route).format(**self.parts), form, "multipart/form-data; boundary=edge"
        send = self.people["director"].send
        return self.watch.once(f"POST {route}", lambda: self._done(json.loads(send(*request))))

    def read(self, route: str) -> Any:
        return self.people["director"].call("GET", (API + route).format(**self.parts))

    def _done(self, answer: Any) -> Any:
        began = time.perf_counter()
        for each in answer if isinstance(answer, list) else [answer or {}]:
            job = each.get("job") or each
            while job.get("state") in ("queued", "running"):
                time.sleep(max(0.02, (time.perf_counter() - began) / 30))
                job = self.read(f"jobs/{job['id']}/")
            assert job.get("state") != "failed", job["error"]
        return answer

    def _commands(self) -> None:
        self.product.cli("project", "list")  # The first command in a home makes its database.
        for line in (
            "--help",
            "convert texts.jsonl -o texts.json",
            "convert train.json -o converted.json",
            "stats train.json",
            "evaluate train.json converted.json",
            "train train.json --minutes 0.2 --dev dev.json --schema ontology.json -o trained",
            "predict MODEL texts.jsonl -o predicted.json",
            "robustness MODEL dev.json --rows typos --seeds 1",
            "project create cg --schema ontology.json",
            "project list",
            "user add director --project cg --role director",
            "password director",
            "import cg train.json dev.json test.json --preview",
            "import cg train.json dev.json test.json",
            *(f"export cg {name} --format {name}" for name in ("scievents", "brat", "textee", "csv")),
            "export cg v0 --release v0 --licence cc-by-4.0",
            "backup backup.zip",
            "restore backup.zip --replace",
        ):
            self.command(line)
        for name, role in zip(PEOPLE[1:], ("annotator", "annotator", "inspector"), strict=True):
            self.product.cli("user", "add", name, "--project", "cg", "--role", role)

    def _models(self) -> None:
        self.upload("imports/", "files", self.product.folder / "texts.jsonl")
        archive = shutil.make_archive(str(self.product.folder / "model"), "zip", self.model)
        self.upload("models/upload/", "file", Path(archive))
        self.call("POST", "models/{model_number}/activate/")
        self.call("POST", "pre-annotate/")
        for document in self.originals[:3]:
            self.call("POST", "predict/", text=document.text)
        self.call("POST", "models/{model_number}/test/")
        self.call("POST", "models/{model_number}/robustness/", rows=["typos"], seeds=1)
        self.call("POST", "models/", label="of 12 seconds", preset="fast", minutes=0.2)
        self.call("POST", "models/{model_number}/activate/")

    def _campaign(self) -> None:
        ids = {member["name"]: member["user"] for member in self.read("members/")}
        self.parts["user_id"] = ids["annotator"]
        self.call("POST", "invitations/", roles=["annotator"])
        rates = [{"kind": kind, "unit": "document", "amount": "2"} for kind in ("annotation", "pilot")]
        self.call("PUT", "pay/rates/", rates=rates)
        self.call("POST", "rounds/", people=[ids["annotator"], ids["second"]], size=1)
        self._work("annotator", "annotate")
        self._work("second", "annotate", left_out=1)
        self.call("POST", "next/", task="adjudicate")
        for _ in range(3):
            self._work("annotator", "annotate")
            self._work("inspector", "inspect", left_out=1)
        self.parts["assignment_id"] = self.call("POST", "next/", "annotator", task="annotate")["id"]
        self.parts["case_id"] = self.call("POST", WORK + "questions/", "annotator", text="Which?")["id"]
        self.call("POST", "cases/{case_id}/answer/", text="The first.")
        days = {"start": str(date.today() - timedelta(2)), "end": str(date.today() + timedelta(2))}
        self.parts["statement_id"] = self.call("POST", "pay/statements/", user=ids["annotator"], **days)["id"]
        self.call("POST", "documents/assign/", to=ids["second"], count=self.queued // 2)
        self.call("POST", "documents/reassign/", holder=ids["second"])

    def _work(self, by: str, task: str, left_out: int = 0) -> None:
        work = self.call("POST", "next/", by, label=task, task=task)
        self.parts["assignment_id"], document = work["id"], work["document"]
        events = _records(original(self.originals, document["doc_id"]), len(document["tokens"]))[left_out:]
        self.call("POST", WORK + "check/", by, events=events)
        saved = self.call("PUT", WORK + "draft/", by, version=work["version"], events=events)
        self.call("POST", WORK + "submit/", by, label=task, version=saved["version"])

    def _datasets(self) -> None:
        self.parts["job_id"] = self.call("POST", "exports/")["id"]
        self.call("POST", "releases/", name="v1", licence="cc-by-4.0")
        self.parts["release_id"] = self.read("releases/")[0]["id"]
        self.parts["document_id"] = self.read("documents/?state=accepted")["results"][0]["id"]

    def _pages(self, routes: list[str]) -> None:
        for route in routes:
            if not _NO_PAGE.search(route):
                route = re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", route)
                query = next((query for end, query in QUERIES.items() if route.endswith(end)), "")
                by = self.people[
                    "annotator" if "{assignment_id}" in route or "{task}" in route else "director"
                ]
                path = route.format(**self.parts) + query
                self.watch.repeated(f"GET {route}", lambda: by.send("GET", path))  # noqa: B023

    def _changes(self) -> None:
        page = [row["id"] for row in self.read("documents/?state=accepted")["results"]]
        for action in ("gold", "set-aside", "bring-back", "reopen"):
            self.call("POST", f"documents/{action}/", label="of a page", documents=page[: len(page) - 5])
        self.call("POST", "search/reopen/", event_type="Glycolysis", note="Look again.")
        ontology = json.dumps(self.read("schema/")).replace("Gene_expression", "Expression")
        renames = {"event_types": {"Gene_expression": "Expression"}}
        preview = self.call("POST", "schema/previews/", ontology=json.loads(ontology), renames=renames)
        self.call("POST", "schema/versions/", preview=preview["id"])
        self.call("PATCH", "settings/", archived=True)
        self.call("POST", "purge/", confirm="cg")


def _records(document: Document, size: int) -> list[dict[str, Any]]:
    """One event for each of the document's triggers, without links, for a text of `size` tokens."""
    return [
        {
            "event_type": event.type,
            "trigger": {"offsets": event.trigger},
            "arguments": [
                {"argument_type": a.role, "nugget_type": a.nugget_type, "offsets": a.offsets}
                for a in event.arguments
                if not a.linked_type and max(a.offsets) < size
            ],
        }
        for event in {event.trigger: event for event in document.events}.values()
        if max(event.trigger) < size
    ]
