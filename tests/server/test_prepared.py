from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.forms import model_to_dict

from sciannot.corpus.models import Document
from sciannot.datasets.importing import store_documents
from sciannot.prepared import prepared
from sciannot.projects.models import Project
from tests.datasets.helpers import PARSER, PLAIN, TAGGER
from tests.team import Team


def documents(slug, least):
    found = Document.objects.filter(pk__gte=least, project__slug=slug, state__in=Document.COUNTED)
    return found.select_related("project__schema", "accepted").defer("title").order_by("-id")


def described(document):
    related = [document, document.project, document.project.schema, document.accepted]
    return [each and (model_to_dict(each), each._state.adding) for each in related], document.content


def test_a_prepared_query_gives_what_the_orm_gives(team, django_assert_num_queries):
    store_documents(Team("other").project, [PLAIN])
    store_documents(team.project, [PARSER, PLAIN, TAGGER])
    ids, rows = list(Document.objects.order_by("id").values_list("pk", flat=True)), prepared(documents)
    slug = team.project.slug
    for values, count in {(slug, 0): 3, (slug, ids[2]): 2, ("other", 0): 1, ("' OR '%s'='", 0): 0}.items():
        with django_assert_num_queries(1):
            found = rows(*values)
            assert [(each.project.schema.number, each.get_deferred_fields()) for each in found] == [
                (1, {"title"})
            ] * count
        assert list(map(described, found)) == list(map(described, documents(*values)))


def test_values_are_converted(team):
    def fields(pk):
        return Project.objects.filter(pk=pk).values_list("archived", "created_at", "draws")

    [row] = prepared(fields)(team.project.pk)
    assert row == fields(team.project.pk).get() and row[0] is False


def test_a_number_beyond_64_bits_finds_nothing(team):
    team.annotator.refused("GET", f"/api/assignments/{2**64}/", 404)


@pytest.mark.django_db(transaction=True)
def test_another_thread_uses_its_own_connection():
    def ask():
        try:
            return names(project.pk)
        finally:
            connection.close()

    project, names = Team().project, prepared(lambda pk: Project.objects.filter(pk=pk).values_list("slug"))
    assert names(project.pk) == [(project.slug,)]
    with ThreadPoolExecutor() as pool:
        assert pool.submit(ask).result() == [(project.slug,)]
