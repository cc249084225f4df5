from sciannot.corpus.models import Document
from sciannot.workflow.usage import guideline_examples
from tests.assist.cast import abstracts


def test_the_guidelines_show_no_example_from_a_twin_of_a_text_in_hand(team):
    (accepted,), (queued,) = team.add(abstracts(1)), team.add(abstracts(1, labelled=False, start=1))
    Document.objects.filter(pk=queued.pk).update(text_hash=accepted.text_hash)
    assert "propose" in guideline_examples(team.project)("PRP")
    team.annotator.take()
    assert "No accepted document" in guideline_examples(team.project)("PRP")
