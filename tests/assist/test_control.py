import pytest
from scipy import stats

from extraction.events import explicit_links
from extraction.formats.scievents import event_records
from sciannot.assist.control import contrast
from sciannot.workflow.models import Assignment
from sciannot.workflow.suggestions import offer
from tests.assist.cast import abstracts, add_version


def test_intervals_are_students_and_welchs():
    assisted, control = [4.0, 6.5, 5.0, 9.0, 3.5], [10.0, 14.0, 8.5]
    found = contrast("minutes", assisted, control)
    difference = stats.ttest_ind(assisted, control, equal_var=False).confidence_interval()
    mean = stats.ttest_1samp(control, 0).confidence_interval()
    assert (found.difference.low, found.difference.high) == pytest.approx(difference)
    assert (found.control.low, found.control.high) == pytest.approx(mean)
    assert contrast("minutes", assisted, [3.0]).difference is None


def test_the_page_shows_the_saving_and_the_anchoring(team):
    """People with suggestions take them all; the control group finds only one of the two events."""
    add_version(team, "any.zip")
    splits = ["train", "train", "train", "dev", "test", "train", "dev"]
    rows = [team.add(abstracts(1, labelled=False, start=n), split=split)[0] for n, split in enumerate(splits)]
    documents = abstracts(len(splits))
    # The last two were handed out before any model had read them, so they are in neither group.
    offer(
        team.project,
        [(row, explicit_links(d.events, "s")) for row, d in zip(rows, documents[:5], strict=False)],
        1,
    )
    for document, minutes in zip(documents, [4, 5, 6, 14, 15, 99, 99], strict=True):
        assignment = team.annotator.take()
        team.annotator.submit(
            assignment, assignment["suggestions"] or event_records(document.events[:1], document.tokens)
        )
        Assignment.objects.filter(pk=assignment["id"]).update(active_seconds=60 * minutes)
    for _ in range(5):
        team.inspector.submit(
            team.inspector.take("inspect"), event_records(documents[0].events, documents[0].tokens)
        )

    worth = team.director.get("assistance/worth/")
    assert [(row["assisted_documents"], row["control_documents"]) for row in worth["contrasts"]] == [
        (3, 2)
    ] * 5
    differences = [row["difference"]["value"] for row in worth["contrasts"]]
    assert differences == pytest.approx([-9.5, -1, 1, 100 / 3, 100 / 3])
    assert worth["origins"] == [
        {"model": 1, "documents": 3, "accepted": 6, "edited": 0, "completed": 0, "typed": 0, "unused": 0}
    ]
    assert "Fewer with suggestions" in team.director.browser().get("/projects/acl/models/worth/").text
