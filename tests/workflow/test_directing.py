"""The inbox, adjudication, pilot rounds and a document's history."""

from tests.workflow.samples import (
    EVENTS,
    accepted,
    bare,
    cases,
    damaged,
    event,
    gold,
    history,
    inspect,
    queue,
)


def disagreement(team, ours, theirs):
    team.configure(double_share=100)
    (document,) = queue(team, 1)
    for person, events in ((team.annotator, ours), (team.second, theirs)):
        person.submit(person.take(), events)
    return document


def test_a_question_reaches_the_inbox_and_its_answer_the_annotator(team):
    queue(team, 1)
    work = team.annotator.take()
    team.annotator.post(f"/api/assignments/{work['id']}/questions/", text="Task or weakness?", offsets=[5, 6])
    (case,) = cases(team)
    assert (case["kind"], case["words"]) == ("question", "label noise")
    team.director.post(f"cases/{case['id']}/answer/", text="A weakness")
    assert team.annotator.read(work)["questions"][0]["answer"] == "A weakness"
    assert "A weakness" in team.annotator.browser().get("/projects/acl/").text
    assert (cases(team), cases(team, settled=True)[0]["settled_by"]) == ([], "director")


def test_adjudication_takes_what_is_agreed_and_leaves_the_rest_to_choose(team):
    theirs = [*EVENTS[:1], damaged(2)[1], EVENTS[2], event("ITT", [13], ("Target", "TAK", [14]))]
    document = disagreement(team, EVENTS, theirs)
    work = team.director.take("adjudicate")
    assert bare(work["events"]) == EVENTS[2:]
    choices = {next(o["event"]["event_type"] for o in c["options"] if o["event"]): c for c in work["choices"]}
    assert [option["label"] for option in choices["PUR"]["options"]] == ["annotator", "second"]
    assert (sorted(choices), choices["ITT"]["options"][0]["event"]) == (["ITT", "PRP", "PUR"], None)

    events = [choices[code]["options"][0]["event"] for code in ("PRP", "PUR")] + work["events"]
    team.director.save(work, events)
    assert "differ on ITT" in team.director.refused(
        "POST", f"/api/assignments/{work['id']}/submit/", version=1
    )
    team.director.save(work, events, rejected=[choices["ITT"]["id"]])
    team.director.submit(work)
    assert (accepted(team, document), cases(team)) == (EVENTS, [])
    (own,) = team.second.get("assignments/")["results"]
    assert team.second.read(own)["notice"] == "Settled by director, with 2 differences from your version."


def test_identical_versions_with_shared_words_merge_without_loss(team):
    crowded = [
        event("PRP", [1], ("Content", "FEA", [2]), ("Target", "FEA", [2]), ("Target", "E-PUR", [4])),
        event("PRP", [1], ("Content", "APP", [10])),
        EVENTS[1],
    ]
    document = disagreement(team, crowded, crowded[::-1])
    assert (accepted(team, document), cases(team)) == (crowded, [])
    assert set(team.director.get("agreement/")["overall"]["scores"].values()) == {100}


def test_a_director_can_take_a_case_over(team):
    disagreement(team, EVENTS, damaged(1))
    first = team.director.take("adjudicate")
    other = team.person("other", "director")
    assert other.take("adjudicate") is None
    other.post(f"cases/{cases(team)[0]['id']}/adjudicate/")
    assert (cases(team)[0]["holder"], team.director.read(first)["state"]) == ("other", "taken_back")


def test_a_dispute_goes_to_the_directors_instead_of_an_inspector(team):
    (document,) = queue(team, 1)
    team.annotator.submit(team.annotator.take(), damaged(3))
    inspect(team)
    work = team.annotator.take()
    disputed = work["review"]["conflicts"][0]
    team.annotator.save(work, damaged(1), disputes=[{"key": disputed["key"], "text": "It is a module"}])
    team.annotator.submit(work)
    assert team.inspector.take("inspect") is None
    settling = team.director.take("adjudicate")
    assert settling["raised"] == [
        {"key": disputed["key"], "text": "It is a module", "message": disputed["message"]}
    ]
    (choice,) = settling["choices"]
    assert [option["label"] for option in choice["options"]] == ["annotator", "inspector (inspector)"]
    team.director.submit(settling, [choice["options"][0]["event"], *settling["events"]])
    assert accepted(team, document) == damaged(1)


def test_a_reopened_document_heads_the_queue_and_its_history_can_be_restored(team):
    queue(team, 2)
    (document,) = gold(team, 1)
    team.director.post("documents/reopen/", documents=[document.pk], note="Check Tango")
    work = team.annotator.take()
    assert (bare(work["events"]), work["notice"], history(team, document)["gold"]) == (
        EVENTS,
        "Check Tango",
        False,
    )
    team.annotator.submit(work, damaged(1))
    inspect(team, damaged(1))
    revisions = history(team, document)["revisions"]
    assert [(r["kind"], r["author"], r["changes"]) for r in revisions] == [
        ("import", None, []),
        ("submission", "annotator", ["PRP “propose”: Content “Tango” is MOD, not APP"]),
        ("correction", "inspector", []),
    ]
    team.director.post(f"documents/{document.pk}/restore/", revision=revisions[0]["id"])
    assert (accepted(team, document), len(history(team, document)["revisions"])) == (EVENTS, 4)


def test_a_document_stays_accepted_while_a_director_corrects_it(team):
    (document,) = gold(team, 1)
    work = team.director.post(f"documents/{document.pk}/correct/")
    team.director.save(work, damaged(1))
    assert (history(team, document)["state"], accepted(team, document)) == ("accepted", EVENTS)
    team.director.submit(work)
    assert (accepted(team, document), history(team, document)["gold"]) == (damaged(1), True)


def test_a_document_that_is_set_aside_keeps_its_work(team):
    (document,) = queue(team, 1)
    team.annotator.save(team.annotator.take(), EVENTS)
    team.director.post("documents/set-aside/", documents=[document.pk])
    assert (team.annotator.take(), team.director.get("progress/")["total"]) == (None, 0)
    team.director.post("documents/bring-back/", documents=[document.pk])
    assert bare(team.annotator.take()["events"]) == EVENTS


def test_submitted_work_that_is_set_aside_is_there_when_it_comes_back(team):
    (document,) = queue(team, 1)
    team.annotator.submit(team.annotator.take(), EVENTS)
    team.director.post("documents/set-aside/", documents=[document.pk])
    team.director.post("documents/bring-back/", documents=[document.pk])
    assert bare(team.annotator.take()["events"]) == EVENTS


def settle_with_first_version(team):
    work = team.director.take("adjudicate")
    team.director.submit(work, work["events"] + [choice["options"][0]["event"] for choice in work["choices"]])


def test_pilot_rounds_are_blind_repeatable_and_can_make_gold(team):
    document, _ = queue(team, 2)
    third = team.person("third", "annotator")
    people = [team.annotator, team.second, third]
    ids = [person.user.pk for person in people]
    team.director.post("rounds/", people=ids, size=1)
    for person, mistakes in zip(people, (2, 0, 0), strict=True):
        assert cases(team) == []
        person.submit(person.take(), damaged(mistakes))
    first = team.director.get("rounds/1/")
    assert [(p["first"], p["second"], p["scores"]["AC"]) for p in first["pairs"]] == [
        ("annotator", "second", 85.71),
        ("annotator", "third", 85.71),
        ("second", "third", 100),
    ]
    settle_with_first_version(team)
    assert (history(team, document)["state"], history(team, document)["gold"]) == ("accepted", False)

    team.director.post("rounds/", people=ids, repeat=1, makes_gold=True)
    for person in people[:2]:
        work = person.take()
        assert (work["document"]["doc_id"], work["events"], work["review"]) == ("doc-0", [], None)
        person.submit(work, EVENTS)
    assert team.director.get("rounds/2/")["documents"][0]["waiting_for"] == ["third"]
    team.director.post("rounds/2/close/")
    settle_with_first_version(team)
    assert (accepted(team, document), history(team, document)["gold"]) == (EVENTS, True)
    assert [row["scores"]["AC"] for row in team.director.get("rounds/")] == [90.48, 100]


def test_a_round_that_nobody_worked_on_gives_its_documents_back(team):
    (document,) = queue(team, 1)
    team.director.post("rounds/", people=[team.annotator.user.pk, team.second.user.pk])
    team.director.post("rounds/1/close/")
    assert (history(team, document)["state"], cases(team)) == ("queued", [])
