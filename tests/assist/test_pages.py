import msgspec

from sciannot.workflow.pilots import start_round
from tests.assist.cast import abstracts, add_version, mistaken


def scored(team, rows, predictions):
    packed = msgspec.json.encode([document.events for document in predictions])
    return add_version(team, "any.zip", dev=[row.accepted_id for row in rows], predictions=packed)


def test_two_versions_are_compared_only_on_the_documents_that_they_share(team):
    documents = abstracts(3)
    rows = team.add(documents, split="dev")
    scored(team, rows[:2], [mistaken(document) for document in documents[:2]])
    scored(team, rows[1:], [documents[1], mistaken(documents[2])])
    page = team.director.browser().get("/projects/acl/models/compare/", {"first": 1, "second": 2})
    assert page.context["shared"] == 1
    assert {name: round(change, 1) for name, *_, change in page.context["rows"]}.items() >= {
        ("TC", 0),
        ("AC", 16.7),
        ("PRP, AC", 33.3),
    }


def test_a_models_errors_give_away_no_document_that_the_reader_is_labelling_blind(team):
    documents = abstracts(1)
    rows = team.add(documents, split="dev")
    url = scored(team, rows, [mistaken(documents[0])]).get_absolute_url()
    both = team.person("both", "director", "annotator")
    assert "remove Content “table”" in both.browser().get(url).text
    start_round(team.project, None, [both.user.pk, team.annotator.user.pk], [rows[0].pk], makes_gold=False)
    assert "“propose”" not in both.browser().get(url).text
