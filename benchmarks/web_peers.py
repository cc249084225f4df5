"""The web benchmark's calls in Label Studio and in doccano, each as installed, on its default SQLite."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPException
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import peers
from benchmarks.web_client import (
    ANNOTATORS,
    CALLS,
    LIST,
    NEXT,
    OPEN,
    PAGES,
    SAVE,
    STARTS,
    Client,
    Results,
    Saver,
    keep_saving,
    median_time,
    timed,
)
from extraction.events import SCIEVENTS, Document
from tests.deployment.services import free_port, kill_tree
from tests.product import PASSWORD, wait_for

DOCCANO_VERSION = "1.8.4"
ONE_SPAN = "save one span"
# Ours holds 50.
PAGE_SIZE = 30


def label_studio(documents: list[Document]) -> Results:
    starts = []
    for _ in range(STARTS - 1):
        with peers.label_studio() as peer:
            starts.append(peer.start_seconds)
    with peers.label_studio() as peer:
        results, admin = Results(median([*starts, peer.start_seconds])), Client(peer.url, peer.cookies)
        project = peer.project("events", SCIEVENTS)
        tasks = [peers.label_studio_task(document) for document in documents]
        done = len(tasks) - len(tasks) // 10
        waiting = [{"data": task["data"]} for task in tasks[done:]]
        admin.call("POST", f"/api/projects/{project}/import", tasks[:done] + waiting)

        regions = {task["data"]["text"]: task["annotations"][0]["result"] for task in tasks}
        nexts, annotations = [], []
        for _ in range(CALLS):
            took, task = timed(admin.call, "GET", f"/api/projects/{project}/next/")
            nexts.append(took)
            body = {"result": regions[task["data"]["text"]]}
            annotations.append(admin.call("POST", f"/api/tasks/{task['id']}/annotations/", body))

        def save(client: Client, annotation: dict[str, Any], turn: int) -> None:
            result = annotation["result"][: None if turn % 2 else -1]
            client.call("PATCH", f"/api/annotations/{annotation['id']}/", {"result": result})

        def saver(number: int) -> Saver:
            client = Client(peer.url)
            client.submit_form("/user/signup/", email=f"person{number}@example.test", password=peer.password)
            return lambda turn: save(client, annotations[number], turn)

        def fetch(annotation: dict[str, Any]) -> None:
            assert admin.call("GET", f"/api/tasks/{annotation['task']}/?project={project}")["annotations"]

        listing = f"/api/tasks/?project={project}&page_size={PAGE_SIZE}&page="
        results.calls = {
            OPEN: median_time(fetch, annotations),
            NEXT: median(nexts),
            SAVE: median_time(lambda annotation: save(admin, annotation, 0), annotations),
            LIST: median_time(lambda page: admin.call("GET", f"{listing}{page}"), PAGES),
        }
        results.saving = keep_saving([saver(number) for number in range(ANNOTATORS)])
    return results


def doccano(documents: list[Document]) -> Results:
    """It saves one span a call, never a whole annotation, so its saving is shown but not compared."""
    starts = []
    for _ in range(STARTS - 1):
        with _doccano_server() as (_, seconds):
            starts.append(seconds)
    with _doccano_server() as (admin, seconds):
        admin.call("POST", "/v1/auth/login/", {"username": "admin", "password": PASSWORD})
        kind = {"project_type": "SequenceLabeling", "resourcetype": "SequenceLabelingProject"}
        options = {"allow_overlapping": True, "use_relation": True, "collaborative_annotation": True}
        project = admin.call(
            "POST", "/v1/projects", {"name": "events", "description": "events", **kind, **options}
        )
        root = f"/v1/projects/{project['id']}"
        _import_into_doccano(admin, root, documents)
        listing = admin.call("GET", f"{root}/examples?limit={CALLS}")
        examples = [f"{root}/examples/{row['id']}" for row in listing["results"]]
        assert listing["count"] == len(documents) and admin.call("GET", f"{examples[0]}/relations")
        spans = [f"{example}/spans/{admin.call('GET', f'{example}/spans')[0]['id']}" for example in examples]
        label = {"label": admin.call("GET", f"{root}/span-types")[0]["id"]}

        def fetch(example: str, *parts: str) -> None:
            for part in (*parts, "/spans", "/relations"):
                admin.call("GET", example + part)

        def listed(size: int, offset: int) -> list[dict[str, Any]]:
            return admin.call("GET", f"{root}/examples?limit={size}&offset={offset}")["results"]

        calls = {
            OPEN: median_time(lambda example: fetch(example, ""), examples),
            NEXT: median_time(lambda n: fetch(f"{root}/examples/{listed(1, n)[0]['id']}"), range(CALLS)),
            ONE_SPAN: median_time(lambda span: admin.call("PATCH", span, label), spans),
            LIST: median_time(lambda page: listed(PAGE_SIZE, PAGE_SIZE * (page - 1)), PAGES),
        }
    return Results(median([*starts, seconds]), calls)


@contextmanager
def _doccano_server() -> Iterator[tuple[Client, float]]:
    """`doccano webserver` listens on every interface, so its gunicorn is started here, with its settings."""
    program = peers.installed("doccano", DOCCANO_VERSION, "marshmallow<4", "numpy<2", "setuptools<80")
    backend = next(program.parents[1].glob("lib/*/site-packages/backend"))
    address = f"127.0.0.1:{free_port()}"
    with tempfile.TemporaryDirectory(prefix="sciannot-peer-") as home, ExitStack() as running:
        Path(home, "sitecustomize.py").write_text(peers.LOOPBACK_ONLY)
        env = dict.fromkeys(("HOME", "PYTHONPATH", "DOCCANO_HOME"), home) | {
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "DATABASE_URL": f"sqlite:///{home}/db.sqlite3",
            "MEDIA_ROOT": f"{home}/media",
            "STANDALONE": "True",
            "DJANGO_SETTINGS_MODULE": "config.settings.production",
        }
        log = running.enter_context(Path(home, "server.log").open("w"))

        def start(*command: object) -> subprocess.Popen[bytes]:
            return subprocess.Popen(list(map(str, command)), env=env, cwd=home, stdout=log, stderr=log)

        began = time.perf_counter()
        for step in (["init"], ["createuser", "--username", "admin", "--password", PASSWORD]):
            if start(program, *step).wait():
                raise peers.PeerUnavailable(f"doccano did not start: {Path(log.name).read_text()[-500:]}")
        running.callback(kill_tree, start(program, "task"))
        options = ["--bind", address, "--workers", 2 * (os.cpu_count() or 1) + 1, "--chdir", backend]
        running.callback(kill_tree, start(program.with_name("gunicorn"), *options, "config.wsgi"))
        client = Client(f"http://{address}")
        wait_for(lambda: client.page_if_up("/"), 300, 0.02)
        yield client, time.perf_counter() - began


def _import_into_doccano(admin: Client, root: str, documents: list[Document]) -> None:
    lines = "\n".join(json.dumps(_doccano_record(document)) for document in documents)
    head = '--edge\r\nContent-Disposition: form-data; name="filepond"; filename="all.jsonl"\r\n\r\n'
    form = f"{head}{lines}\r\n--edge--\r\n".encode()
    upload = admin.send("POST", "/v1/fp/process/", form, "multipart/form-data; boundary=edge").decode()
    body = {"format": "JSONL", "task": "RelationExtraction", "uploadIds": [upload]}
    job = admin.call("POST", f"{root}/upload", body)["task_id"]

    def ready() -> bool:
        with suppress(HTTPException):  # asking can find its SQLite locked
            return admin.call("GET", f"/v1/tasks/status/{job}")["ready"]
        return False

    wait_for(ready, 900, 0.5)


def _doccano_record(document: Document) -> dict[str, Any]:
    """The spans and relations that Label Studio is given, in doccano's form."""
    regions = peers.label_studio_task(document)["annotations"][0]["result"]
    entities = [
        {"id": int(r["id"][1:]), "start_offset": v["start"], "end_offset": v["end"], "label": v["labels"][0]}
        for r in regions
        if (v := r.get("value"))
    ]
    relations = [
        {"id": n, "from_id": int(r["from_id"][1:]), "to_id": int(r["to_id"][1:]), "type": r["labels"][0]}
        for n, r in enumerate(regions)
        if r["type"] == "relation"
    ]
    return {"text": document.text, "entities": entities, "relations": relations}
