"""Test documents and gold never reach training or the choice of a model."""

import pytest

from sciannot.assist.material import gather
from sciannot.assist.models import ModelVersion
from sciannot.corpus.models import Document, Revision
from sciannot.jobs.models import Job
from tests.assist.cast import abstracts, add_version


def revisions(rows):
    return {row.accepted_id for row in rows}


def start(team, **body):
    version = ModelVersion.objects.get(number=team.director.post("models/", **body)["number"])
    Job.objects.update(state="cancelled")
    return version


def test_test_gold_their_twins_and_unfinished_work_stay_out(team):
    train = team.add(abstracts(12), split="train")
    dev = team.add(abstracts(10, start=20), split="dev")
    (test,), (gold,) = (
        team.add(abstracts(1, start=40), split="test"),
        team.add(abstracts(1, start=41), gold=True),
    )
    twins = team.add(abstracts(3, start=50), split="train")
    for twin, original in zip(twins, (test, gold, dev[0]), strict=True):
        Document.objects.filter(pk=twin.pk).update(state="training", text_hash=original.text_hash)
    team.add(abstracts(2, labelled=False, start=60))
    Document.objects.filter(pk=train[0].pk).update(state="training")
    Document.objects.filter(pk=train[1].pk).update(state="set_aside")

    version = start(team)
    assert set(version.train) == revisions(train) - {train[1].accepted_id}
    assert set(version.dev) == revisions(dev)


@pytest.mark.parametrize(("train", "dev", "sizes"), [(2, 0, (1, 1)), (18, 2, (16, 4)), (90, 3, (83, 10))])
def test_a_small_dev_set_borrows_from_train(team, train, dev, sizes):
    team.add(abstracts(train), split="train")
    team.add(abstracts(dev, start=100), split="dev")
    material = gather(team.project)
    assert (len(material.train), len(material.dev)) == sizes
    assert set(material.train).isdisjoint(material.dev)


def test_a_run_goes_on_from_the_last_version_and_borrows_nothing_that_it_has_seen(team):
    team.add(abstracts(20), split="train")
    first = start(team)
    parent = add_version(team, "any.zip", seen=first.seen)
    team.add(abstracts(15, start=20), split="train")
    second = start(team)
    dev = set(Document.objects.filter(accepted__in=second.dev).values_list("text_hash", flat=True))
    assert (second.parent, len(dev)) == (parent, 7)
    assert set(first.seen) < set(second.seen) and dev.isdisjoint(second.seen)
    assert start(team, afresh=True).parent is None


def test_a_new_version_is_not_set_against_the_active_one_on_documents_that_that_has_learnt(team):
    team.add(abstracts(20), split="train")
    dev = team.add(abstracts(12, start=20), split="dev")
    add_version(team, "uploaded.zip", seen=[row.text_hash for row in dev[:2]])
    assert set(start(team, afresh=True).dev) == revisions(dev[2:])


def test_a_model_that_has_seen_what_is_now_gold_is_not_built_on(team):
    rows = team.add(abstracts(20), split="train")
    add_version(team, "any.zip", seen=[rows[19].text_hash])
    Document.objects.filter(pk=rows[19].pk).update(gold=True)
    version = start(team)
    assert version.parent is None and rows[19].text_hash not in version.seen


def test_a_version_that_was_rolled_back_is_not_built_on(team):
    team.add(abstracts(20), split="train")
    good, _ = add_version(team, "good.zip"), add_version(team, "bad.zip")
    team.director.post("models/1/activate/")
    assert start(team).parent == good


def test_what_cannot_be_trained_is_refused_with_the_reason(team):
    assert "at least two accepted documents" in team.director.refused("POST", "models/")
    team.add(abstracts(4), split="train")
    assert "The presets are fast" in team.director.refused("POST", "models/", preset="quick")
    assert "minutes" in team.director.refused("POST", "models/", minutes=0)
    assert "administrator" in team.director.refused("POST", "models/", 403, encoder="someone/something")
    team.director.post("models/")
    assert team.director.refused("POST", "models/", 409) == "Version 1 is still being trained."


def test_the_offspring_of_a_version_that_was_rolled_back_is_not_built_on(team):
    team.add(abstracts(20), split="train")
    good = add_version(team, "good.zip")
    add_version(team, "child.zip", active=False, parent=add_version(team, "bad.zip", parent=good))
    team.director.post("models/1/activate/")
    assert start(team).parent == good


def test_a_run_takes_after_the_active_version_and_its_line_not_a_trial_that_lost(team):
    team.add(abstracts(20), split="train")
    chosen = {"preset": "accurate", "noise": 0.5, "encoder": "/local/encoder"}
    child = add_version(team, "child.zip", active=False, parent=add_version(team, "a.zip", settings=chosen))
    add_version(team, "trial.zip", active=False, settings={"preset": "paper"})
    for afresh, parent in ((False, child), (True, None)):
        version = start(team, afresh=afresh)
        assert (version.parent, version.settings) == (parent, chosen | {"minutes": None})
    assert start(team, preset="fast").settings["encoder"] is None


def test_the_encoder_that_an_upload_names_is_never_fetched(team):
    team.add(abstracts(20), split="train")
    named = {"preset": "fast", "encoder": "someone/something"}
    add_version(
        team, "child.zip", settings=named, parent=add_version(team, "a.zip", origin="upload", settings=named)
    )
    assert start(team, afresh=True).settings["encoder"] is None


def test_dev_borrows_nothing_that_a_model_has_learnt_or_helped_to_label(team):
    rows, dev = team.add(abstracts(40), split="train"), team.add(abstracts(2, start=100), split="dev")
    Revision.objects.filter(document__in=rows[20:39]).update(origins={"n1": "completed"})
    material = gather(team.project, {row.text_hash for row in rows[:20]})
    assert {item.revision for item in material.dev} == revisions([*dev, rows[39]])


def test_documents_for_training_only_are_trained_on_even_from_another_datasets_dev(team):
    team.add(abstracts(10), split="dev")
    foreign = team.add(abstracts(5, start=100), split="dev")
    Document.objects.filter(pk__in=[row.pk for row in foreign]).update(state="training")
    assert {item.revision for item in gather(team.project).train} == revisions(foreign)
