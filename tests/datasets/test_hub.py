"""The published dataset, from a stand-in for the hub on this machine."""

import hashlib
import json
import socket
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from socket import create_connection

import pytest
from huggingface_hub import constants

from tests.datasets.helpers import PARSER, TAGGER, as_json, finished, states


def connect_only(allowed, address, *arguments, **options):
    assert address == allowed
    return create_connection(address, *arguments, **options)


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """The files of the dataset, by name."""
    files = {}

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            path = self.path.partition("?")[0]
            if path == "/api/datasets/DataHammer/SciEvents/tree/main" and files:
                listing = [{"type": "file", "path": name, "size": 1, "oid": "0"} for name in files]
                body = json.dumps(listing).encode()
            else:
                body = files.get(path.removeprefix("/datasets/DataHammer/SciEvents/resolve/main/"), b"")
            self.send_response(200 if body else 404)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("ETag", hashlib.sha1(body).hexdigest())
            self.send_header("X-Repo-Commit", "a" * 40)
            self.end_headers()
            self.wfile.write(body * (self.command == "GET"))

        do_HEAD = do_GET

    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        address, template = f"http://127.0.0.1:{server.server_port}", constants.HUGGINGFACE_CO_URL_TEMPLATE
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", template.replace(constants.ENDPOINT, address)
        )
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(socket, "create_connection", partial(connect_only, server.server_address))
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield files
        server.shutdown()


def fetch(team):
    return finished(team, team.director.post("imports/", hub=True))


def test_the_dataset_arrives_in_one_step_for_training_only(team, hub):
    hub |= {"README.md": b"# Card", "data/train.json": as_json(PARSER), "data/test.json": as_json(TAGGER)}
    job = fetch(team)
    assert (job["error"], job["report"].get("outcomes")) == ("", {"training": 2})
    assert states(team) == {"training:parser": "training", "training:tagger": "training"}
    assert [row.split for row in team.project.documents.order_by("doc_id")] == ["train", "test"]
    assert fetch(team)["report"]["added"] == 0


def test_a_hub_without_the_dataset_or_with_another_layout_is_explained(team, hub):
    assert "could not be fetched from the Hugging Face hub" in fetch(team)["error"]
    hub["data/train-00000.parquet"] = b"PAR1"
    assert "has no train, dev or test file in JSON; it has data/train-00000.parquet" in fetch(team)["error"]


def test_the_command_fetches_the_dataset(team, hub, run):
    hub["train.json"] = as_json(PARSER)
    assert "Imported 1 documents and 2 events: 1 for training only." in run("import", "acl", "--hub")
    assert states(team) == {"training:parser": "training"}
