"""Two web processes and two model workers, with no folder in common."""

import io
import json
import zipfile
from pathlib import Path

import requests

from extraction.formats.scievents import write_documents
from tests.assist.cast import abstracts
from tests.deployment.cluster import Cluster
from tests.product import PATIENCE, wait_for

DOCUMENTS = 600
_SUGGESTED = """
from sciannot.corpus.models import Document, Suggestion
print(Suggestion.objects.count(), Document.objects.exclude(suggestion=None).count())
"""


class Director:
    """Sends each call to the other web process than the last."""

    def __init__(self, cluster):
        self.webs = [each for each in cluster.containers if each.name == "web"]
        self.session = requests.Session()
        self.session.trust_env = False
        roles = ("--role", "director", "--role", "annotator")
        token = cluster.cli("user", "add", "dora", "--project", "acl", *roles, "--token")
        self.session.headers.update({"Authorization": f"Token {token}", "Connection": "close"})

    def send(self, method, path, **options):
        self.webs.reverse()
        url = f"http://{self.webs[0].address}/api/projects/acl/{path}"
        return self.session.request(method, url, timeout=PATIENCE, **options)

    def call(self, method, path, **options):
        response = self.send(method, path, **options)
        assert response.ok, response.text
        return response.json()

    def finished(self, job):
        def ended():
            found = self.call("GET", f"jobs/{job['id']}/")
            return found["state"] not in ("queued", "running") and found

        found = wait_for(ended, 2 * PATIENCE, 0.5)
        assert found["state"] == "done", found
        return found


def test_a_bulk_pre_annotation_is_shared_and_does_each_document_once_though_a_worker_dies(
    postgresql, redis, buckets, model_zip, tmp_path, page
):
    dotenv = {"SCIANNOT_SECRET_KEY": "shared by the web processes " * 2, "SCIANNOT_LOG_LEVEL": "INFO"}
    names = ["web", "web", "general-worker", "model-worker", "model-worker"]
    write_documents(abstracts(DOCUMENTS, labelled=False, start=100), tmp_path / "queue.json")
    with Cluster(tmp_path / "cluster", postgresql, redis, dotenv | buckets.new_bucket(), names) as cluster:
        homes = {Path(container.env["SCIANNOT_HOME"]) for container in cluster.containers}
        assert len(homes) == len(names)
        cluster.cli("project", "create", "acl")
        cluster.fix_draws()  # a document that falls to dev or test is shown no suggestions
        dora = Director(cluster)
        cluster.login(page, "dora")
        for web in dora.webs:
            assert page.goto(f"http://{web.address}/projects/acl/").url.endswith("/projects/acl/")

        dora.call("PATCH", "assistance/", json={"suggest": False})
        dora.finished(dora.call("POST", "imports/", files={"files": (tmp_path / "queue.json").read_bytes()}))
        dora.finished(dora.call("POST", "models/upload/", files={"file": model_zip})["job"])
        dora.call("POST", "models/1/activate/")
        assert zipfile.is_zipfile(io.BytesIO(dora.send("GET", "models/1/download/").content))
        text = {"text": abstracts(1)[0].text}
        predicted = wait_for(lambda: dora.send("POST", "predict/", json=text)).json()
        assert {event["event_type"] for event in predicted["document"]["events"]} == {"PRP", "WKS"}
        wait_for(lambda: sum(any(home.glob("models/*")) for home in homes) == 2)

        dora.call("PATCH", "assistance/", json={"suggest": True})
        chunks, workers = dora.call("POST", "pre-annotate/"), cluster.containers[-2:]

        def begun(worker):
            return worker.log.count("(suggest_chunk) started")

        # One of them has finished a chunk, and is killed in its second.
        wait_for(lambda: all(map(begun, workers)) and max(map(begun, workers)) > 1)
        max(workers, key=begun).kill()
        for chunk in chunks:
            dora.finished(chunk)
        assert cluster.shell(_SUGGESTED) == f"{DOCUMENTS} {DOCUMENTS}"
        assert dora.call("POST", "next/", json={})["suggestions"]

        export = dora.finished(dora.call("POST", "exports/", json={}))
        with zipfile.ZipFile(io.BytesIO(dora.send("GET", f"jobs/{export['id']}/file/").content)) as archive:
            assert json.loads(archive.read("ontology.json"))
        assert not any((home / "files").exists() for home in homes)
