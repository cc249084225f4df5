"""The public corpora, through the commands."""

import json
import re

import pytest

from extraction.events import link_targets
from extraction.formats.reading import read
from sciannot.projects.models import Project
from tests.datasets.test_statistics import counted

SPLITS = ("train", "dev", "test")


def test_the_anthology_imports_by_volume_and_only_once(run, team, shared_data):
    folder = shared_data / "acl-anthology"
    assert "Imported 2,848 documents" in run(
        "import", "acl", folder, "--volume", "1,main", "--volume", "long,short"
    )
    assert "Imported 355 documents" in run("import", "acl", folder)
    assert "Imported 0 documents" in run("import", "acl", folder / "P19.xml")
    assert team.project.documents.filter(state="queued").count() == 3203


@pytest.mark.parametrize("corpus", ["cancer-genetics", "phee"])
def test_a_corpus_comes_back_unchanged(run, team, shared_data, tmp_path, corpus):
    files = [shared_data / corpus / f"{name}.json" for name in (*SPLITS, "ontology")]
    run("import", "acl", *files)
    run("export", "acl", tmp_path)
    for file in files:
        assert json.loads((tmp_path / file.name).read_bytes()) == json.loads(file.read_bytes()), file.name
    expected = counted(json.loads(files[2].read_bytes()))
    assert team.director.get("statistics/", split="test") == expected
    assert json.loads(run("stats", files[2], "--json")) == expected


def test_brat_imports_every_event_with_each_link_on_its_own_target_and_exports_them(
    run, team, shared_data, tmp_path
):
    folder = shared_data / "cancer-genetics" / "brat"
    assert "400 documents and 11,718 events" in run("import", "acl", folder, "--take-schema")
    project, stored = Project.objects.get(), {}
    for row in project.documents.select_related("accepted"):
        [path] = folder.glob(f"*/{row.doc_id}.a2")
        lines = re.findall(r"^(E\d+)\t\S+(.*)", path.read_text(), re.MULTILINE)
        places = {name: place for place, (name, _) in enumerate(lines)}
        wanted = [[places.get(pair.partition(":")[2]) for pair in rest.split()] for _, rest in lines]
        stored[row.doc_id] = row.accepted.exported(project.schema)
        assert link_targets(stored[row.doc_id]) == wanted
    run("export", "acl", tmp_path, "--format", "brat")
    back = {each.doc_id: (each.words, each.events) for each in read([tmp_path]).documents()}
    assert {name: events for name, (_, events) in back.items()} == stored
    assert "is a folder already" in run("export", "acl", tmp_path, "--format", "brat", fails=True)


EXPORTS = {
    "query_100.atom.xml": 100,
    "embase.csv": 8,
    "embase.xlsx": 8,
    "endnote.ris": 8,
    "pubmed.ris": 49,
    "scopus.csv": 10,
    "scopus.ris": 10,
    "zotero.csv": 8,
    "zotero.ris": 8,
    "pubmed1.xml": 1,
    "pubmed4.xml": 1,
    "pubmed_result1.txt": 1,
    "acm_bib.bib": 2,
    "europe_pmc_bib.bib": 2,
    "wiley_bib.bib": 2,
    "empty.atom.xml": "no records",
    "googlescholar.ris": "no abstracts",
    "pubmed.csv": "no abstracts",
}


def test_every_real_export_converts_or_says_that_it_has_no_abstracts(run, shared_data, tmp_path):
    paths = [path for path in shared_data.glob("exports/*/*") if "LICENSE" not in path.name]
    assert {path.name for path in paths} == set(EXPORTS)
    for path in paths:
        output, expected = tmp_path / f"{path.name}.json", EXPORTS[path.name]
        if isinstance(expected, str):
            assert expected in run("convert", path, "-o", output, fails=True)
            assert not output.exists()
        else:
            run("convert", path, "-o", output)
            assert len(json.loads(output.read_bytes())) == expected, path.name
    [structured] = json.loads((tmp_path / "pubmed4.xml.json").read_bytes())
    assert re.findall(r"\b[A-Z]{6,}:", structured["abstract"]) == [
        "OBJECTIVE:",
        "DESIGN:",
        "RESULTS:",
        "CONCLUSIONS:",
    ]


def test_a_release_is_made_and_written_again_from_the_command_line(run, team, shared_data, tmp_path):
    assert "Would import 75 documents and 80 events" in run(
        "import", "acl", shared_data / "geneva", "--preview"
    )
    run("import", "acl", shared_data / "geneva", "--take-schema")
    assert "give --licence" in run("export", "acl", tmp_path / "a", "--release", "v1", fails=True)
    run("export", "acl", tmp_path / "a", "--release", "v1", "--licence", "cc-by-3.0")
    run("export", "acl", tmp_path / "b", "--release", "v1")
    assert (tmp_path / "a/SHA256SUMS").read_text() == (tmp_path / "b/SHA256SUMS").read_text()
    assert len(json.loads((tmp_path / "b/dev.json").read_bytes())) == 75
