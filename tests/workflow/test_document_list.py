import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from msgspec.structs import replace

from sciannot.corpus.models import Document
from sciannot.datasets.importing import store_documents
from tests.datasets.helpers import PARSER, PLAIN
from tests.team import Team


@pytest.fixture
def filled(team):
    store_documents(Team("other").project, [PARSER])
    store_documents(team.project, [PARSER], arrival="training")
    store_documents(team.project, [replace(PARSER, doc_id=f"p{n}") for n in range(60)], split="dev")
    store_documents(team.project, [PLAIN])
    return team


def listed(team, **query):
    page = team.director.get("documents/", **query)
    return page["count"], [row["doc_id"] for row in page["results"]]


def test_the_count_follows_imports_work_and_deletion(filled):
    assert listed(filled) == (61, [f"p{n}" for n in range(50)])
    assert listed(filled, page=2) == (61, [*(f"p{n}" for n in range(50, 60)), "plain"])
    assert listed(filled, state="queued") == (1, ["plain"])
    assert listed(filled, state="training") == listed(filled, state="queued", split="dev") == (0, [])
    filled.annotator.take()
    assert (listed(filled, state="queued"), listed(filled, state="annotating")) == ((0, []), (1, ["plain"]))
    Document.objects.filter(project=filled.project, split="dev").exclude(doc_id__in=["p7", "plain"]).delete()
    assert (listed(filled), listed(filled, q="P7")) == ((2, ["p7", "plain"]), (1, ["p7"]))


@pytest.mark.skipif(connection.vendor != "sqlite", reason="it reads SQLite's query plans")
def test_the_whole_list_neither_counts_nor_sorts_the_documents(filled):
    with CaptureQueriesContext(connection) as queries:
        listed(filled, page=2)
    reading = [query["sql"] for query in queries if '"corpus_document"' in query["sql"]]
    [plan] = [connection.cursor().execute(f"EXPLAIN QUERY PLAN {sql}").fetchall() for sql in reading]
    assert [step for *_, step in plan if "INDEX" in step or "SCAN" in step or "B-TREE" in step] == [
        "SEARCH U0 USING COVERING INDEX document_list (project_id=?)"
    ]
