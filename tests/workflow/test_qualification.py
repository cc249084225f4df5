import pytest

from tests.workflow.samples import EVENTS, bare, cases, damaged, gold, history, queue


@pytest.fixture
def trial(team):
    team.configure(qualification_required=True, qualification_size=2, coaching_size=1, pass_mark=90)
    queue(team, 2)
    return gold(team, 3)


def decide(team, person, standing):
    team.director.call("PATCH", f"members/{person.user.pk}/", {"standing": standing})


def test_gold_reaches_a_candidate_only_after_they_submit(team, trial):
    work = team.annotator.take()
    assert work["document"]["doc_id"] == trial[0].doc_id
    url = f"/api/assignments/{work['id']}/"
    browser = team.annotator.browser()
    seen = [
        team.annotator.request("GET", url),
        team.annotator.request("POST", url + "check/", {"events": []}),
        team.annotator.request("GET", url + "examples/", {"offsets": "5,6"}),
        team.annotator.request("GET", "guidelines/"),
        browser.get(f"/assignments/{work['id']}/"),
    ]
    assert [response.status_code for response in seen] == [200] * 5
    assert not any(
        "label noise" in response.text.replace(work["document"]["abstract"], "") for response in seen
    )

    assert team.annotator.submit(work, damaged(2))["review"] is True
    team.director.call("PUT", f"feedback/{work['id']}/", {"text": "Take the whole phrase."})
    after = team.annotator.read(work)
    assert (after["review"]["kind"], bare(after["review"]["events"])) == ("gold", EVENTS)
    assert after["notice"] == "2 differences from gold. A director's feedback: Take the whole phrase."
    assert team.annotator.get("assignments/")["results"][0]["news"] == "feedback"
    team.annotator.refused("POST", url + "withdraw/", 409)
    assert [revision["kind"] for revision in history(team, trial[0])["revisions"]] == ["import"]


def test_a_candidate_is_scored_coached_and_qualified(team, trial):
    def standing():
        row = team.director.get("candidates/")[0]
        return row["round"], row["done"], row["of"], row["scores"]["AC"], row["passes"]

    for mistakes in (3, 2):
        team.annotator.submit(team.annotator.take(), damaged(mistakes))
    assert team.annotator.take() is None
    assert "finished your qualification round" in team.annotator.get("queue/")["annotate"]["reason"]
    assert standing() == ("qualification", 2, 2, 81.48, False)

    decide(team, team.annotator, "coaching")
    work = team.annotator.take()
    team.annotator.submit(work, EVENTS)
    assert (work["document"]["doc_id"], team.annotator.take()) == (trial[2].doc_id, None)
    assert standing() == ("coaching", 1, 1, 100, True)
    curve = team.director.get(f"candidates/{team.annotator.user.pk}/")
    assert [(attempt["differences"], attempt["scores"]["AC"]) for attempt in curve] == [
        (3, 76.92),
        (2, 85.71),
        (0, 100),
    ]

    decide(team, team.annotator, "qualified")
    assert team.annotator.take()["document"]["doc_id"] == "doc-0"


def test_only_the_qualified_get_official_work(team, trial):
    message = team.director.refused("POST", "documents/assign/", to=team.second.user.pk, count=1)
    assert "qualified annotator" in message
    work = team.second.take()
    decide(team, team.second, "declined")
    assert (team.second.take(), team.second.read(work)["state"]) == (None, "taken_back")
    assert (
        team.second.get("queue/")["annotate"]["reason"]
        == "The directors have not qualified you for this project."
    )


def test_a_round_that_runs_out_of_gold_says_so(team):
    team.configure(qualification_required=True)
    assert "needs more gold documents" in team.annotator.get("queue/")["annotate"]["reason"]


def test_a_director_is_told_of_a_candidate_who_labelled_the_gold(team):
    team.configure(inspection_rate=0)
    (document,) = queue(team, 1)
    team.annotator.submit(team.annotator.take(), EVENTS)
    team.director.post("documents/gold/", documents=[document.pk])
    team.configure(qualification_required=True, qualification_size=1)
    overview = team.director.browser().get(team.project.get_absolute_url())
    assert overview.context["short_of_gold"] == [team.annotator.user.username]


def test_gold_mixed_into_official_work_is_unmarked(team):
    team.configure(check_rate=20, inspection_rate=0)
    queue(team, 9, split="dev")
    gold(team, 5)
    looks = {}
    for _ in range(10):
        work = team.annotator.take()
        before = {key: value for key, value in work.items() if key not in ("id", "document")}
        answer = team.annotator.submit(work, damaged(2))
        after = team.annotator.read(work)
        looks.setdefault(work["document"]["doc_id"][:3], []).append(
            (before, answer, after["review"], after["notice"])
        )
    assert (len(looks["gol"]), looks["gol"][0]) == (2, looks["doc"][0])
    own = team.annotator.get("assignments/")["results"]
    assert {(row["purpose"], row["differences"]) for row in own} == {("official", None)}
    quality = team.director.get("quality/")["annotators"][0]
    assert (quality["gold_documents"], quality["gold"]["AC"], quality["documents"]) == (2, 85.71, 10)


def test_skipping_hidden_gold_does_not_hold_it_up(team):
    team.configure(check_rate=100)
    queue(team, 1)
    (document,) = gold(team, 1)
    work = team.annotator.take()
    team.annotator.post(f"/api/assignments/{work['id']}/skip/", reason="Odd")
    assert (history(team, document)["state"], cases(team)[0]["text"]) == (
        "accepted",
        "Skipped this gold document: Odd",
    )
    assert team.annotator.read(work)["questions"] == []
