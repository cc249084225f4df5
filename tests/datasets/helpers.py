import io
import json
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile

from extraction.formats.scievents import document_record
from sciannot.demo.corpus import read_abstract
from tests.jobs.worker import run_queued


def paper(doc_id, body, year=2020):
    """A document from the demo's notation: sentences, each followed by its events."""
    return read_abstract(doc_id, f"Title of {doc_id}\nACL, {year}\n\n{body}")


PARSER = paper(
    "parser",
    "We propose a new parser to find IL-6 in C++ logs.\n"
    "  PRP propose | Proposer OG We | Content APP a new parser | Target E-PUR find\n"
    "  PUR find | Aim TAK IL-6 + logs",
)
TAGGER = paper(
    "tagger",
    "We present a tagger and propose Müller’s parser.\n"
    "  PRP present | Proposer OG We | Content APP a tagger\n"
    "  WKS propose | Researcher OG We | Content MOD parser + Müller",
    2021,
)
PLAIN = paper("plain", "We propose a new parser for the antitumor literature.")


def as_json(*documents):
    return json.dumps([document_record(document) for document in documents]).encode()


def finished(team, job):
    run_queued()
    return team.director.get(f"jobs/{job['id']}/")


def start_upload(team, contents, **fields):
    files = [SimpleUploadedFile(name, content) for name, content in contents.items()]
    response = team.director.api.post(
        f"/api/projects/{team.project.slug}/imports/", {"files": files, **fields}
    )
    assert response.status_code == 202, response.content
    return response.json()


def upload(team, contents, **fields):
    """The finished job that imports files, given by name."""
    return finished(team, start_upload(team, contents, **fields))


def download(team, path, **query):
    response = team.director.request("GET", path, query)
    assert response.status_code == 200
    return response.getvalue()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def export(team, format_="scievents"):
    """The report and the files of an export."""
    job = finished(team, team.director.post("exports/", format=format_))
    assert job["state"] == "done", job["error"]
    return job["report"], unzipped(download(team, f"jobs/{job['id']}/file/"))


def notes(job):
    return {(group["topic"], group["reason"]): group["count"] for group in job["report"]["notes"]}


def states(team):
    return dict(team.project.documents.values_list("doc_id", "state"))
