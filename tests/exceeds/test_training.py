import subprocess
import sys

import pytest
import torch
from msgspec.structs import replace
from safetensors.torch import load_file

from extraction import models
from extraction.errors import InputError
from extraction.events import SCIEVENTS, Document, Event, Schema, validate
from extraction.exceeds import tuning
from tests.exceeds.cast import DOCUMENTS


def train(folder, run, documents=DOCUMENTS, schema=SCIEVENTS, **hooks):
    return models.train(documents, documents, schema, folder, run, **hooks)


def weights(folder):
    return load_file(folder / "weights.safetensors")


def same_weights(one, other):
    theirs = weights(other)
    return all(torch.equal(tensor, theirs[name]) for name, tensor in weights(one).items())


class Stop(Exception):
    pass


def stop_at(step):
    def report(progress):
        if progress.step == step:
            raise Stop

    return report


def test_a_seed_and_a_step_count_give_the_same_model(quick, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        train(tmp_path / name, quick(seed=seed, steps=5))
    assert same_weights(tmp_path / "a", tmp_path / "b")
    assert not same_weights(tmp_path / "a", tmp_path / "c")


def test_a_resumed_run_ends_where_an_unbroken_one_does(quick, tmp_path):
    train(tmp_path / "whole", quick(steps=20))
    with pytest.raises(Stop):
        train(tmp_path / "broken", quick(steps=20), report=stop_at(15))
    seen = []
    train(tmp_path / "broken", quick(steps=20, resume=True), report=seen.append)
    assert [progress.step for progress in seen] == list(range(15, 21))
    assert same_weights(tmp_path / "whole", tmp_path / "broken")
    assert not (tmp_path / "broken" / "checkpoint.safetensors").exists()


def test_the_checkpoint_of_other_documents_is_not_resumed(quick, tmp_path):
    with pytest.raises(Stop):
        train(tmp_path, quick(steps=4), report=stop_at(2))
    with pytest.raises(InputError, match="other documents"):
        train(tmp_path, quick(resume=True), DOCUMENTS[:2])


def test_a_stopped_run_leaves_the_earlier_model_in_its_folder(quick, own_model):
    card = models.read_card(own_model)
    with pytest.raises(Stop):
        train(own_model, quick(seed=1, steps=4), report=stop_at(2))
    assert models.load_model(own_model).card == card


def test_minutes_bound_the_run(quick, tmp_path):
    seen = []
    card = train(tmp_path, quick(steps=None, minutes=0.02), report=seen.append)
    assert seen[-1].fraction == 1
    assert seen[-1].scores.keys() >= {"TI", "TC", "AI", "AC", "EC"}
    assert all(progress.seconds < 1.2 for progress in seen[:-2])
    assert card.training["steps"] == len(seen)


def test_noise_changes_what_is_learnt(quick, tmp_path):
    train(tmp_path / "clean", quick())
    train(tmp_path / "noisy", quick({"noise": 1}))
    assert not same_weights(tmp_path / "clean", tmp_path / "noisy")


def test_the_best_on_dev_is_kept(quick, tmp_path, monkeypatch):
    results = iter([10, 20, 80, 30, 30, 30, 30, 30, 30, 30])
    monkeypatch.setattr(tuning, "check", lambda *_: dict.fromkeys(("TC", "AC"), next(results)))
    kept = {}

    def report(progress):
        if progress.step == 3:
            kept.update({k: v.clone() for k, v in load_file(tmp_path / "checkpoint.safetensors").items()})

    assert train(tmp_path, quick(steps=10), report=report).training["best_step"] == 3
    assert torch.equal(weights(tmp_path)["tagger.weight"], kept["weights/tagger.weight"])


def test_without_dev_a_tenth_is_borrowed(quick, tmp_path):
    documents = [replace(DOCUMENTS[0], doc_id=str(number)) for number in range(20)]
    training = models.train(documents, [], SCIEVENTS, tmp_path, quick(steps=1)).training
    assert (training["documents"], training["dev_documents"]) == (18, 2)


def test_training_further_starts_from_all_that_was_learnt(small_model, tmp_path):
    train(tmp_path, models.Run(start_from=small_model, steps=1, seed=1))
    old, new = ({k: v for k, v in weights(f).items() if "peaks" not in k} for f in (small_model, tmp_path))
    torch.testing.assert_close(new, old, atol=1e-4, rtol=0)


def test_a_model_is_trained_further_under_another_schema_even_one_without_roles(small_model, tmp_path):
    schema, documents = Schema({"Verb": {}}), [replace(DOCUMENTS[0], events=(Event("Verb", (1,)),))]
    train(tmp_path / "new", models.Run(start_from=small_model, steps=1), documents, schema)
    old, new = weights(small_model), weights(tmp_path / "new")
    torch.testing.assert_close(new["skip.weight"], old["skip.weight"], atol=1e-3, rtol=0)
    assert {e.type for e in models.load_model(tmp_path / "new").analyse(documents[0], 0).events} == {"Verb"}


@pytest.mark.parametrize(("biaffine", "biattention"), [(4, 4), (0, 4), (4, 0)])
def test_the_switches_of_the_ablations_leave_their_part_out(quick, tmp_path, biaffine, biattention):
    train(
        tmp_path,
        quick({"biaffine": biaffine, "biattention": biattention, "batch": 999}, preset="paper"),
        DOCUMENTS * 3,
    )
    names = " ".join(weights(tmp_path))
    assert ("biaffine" in names, "along_row" in names) == (bool(biaffine), bool(biattention))


@pytest.mark.parametrize(
    ("architecture", "sizes"),
    [
        ("roberta", {"max_position_embeddings": 40}),
        ("distilbert", {"hidden_dim": 32}),
        ("modernbert", {}),
        ("deberta-v2", {}),
        ("albert", {}),
        ("t5", {"d_ff": 32, "d_kv": 8, "num_decoder_layers": 1}),
    ],
)
def test_other_encoders_train_and_read_more_than_their_positions(
    quick, small_encoder, tmp_path, architecture, sizes
):
    train(tmp_path, quick(encoder=small_encoder(architecture, **sizes), steps=2))
    document = Document.from_tokens("", ["word"] * 300, sentences=[])
    events = models.load_model(tmp_path).analyse(document, 0).events
    assert validate(events, SCIEVENTS, 300) == []
    assert max(event.trigger[0] for event in events) > 200


def test_a_cpu_without_bfloat16_trains_and_predicts_in_float32(quick, tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx2": True})
    card = train(tmp_path, quick())
    assert (card.decoding["precision"], card.training["precisions"]) == ("float32", {})


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"preset": "quick"}, "the presets are fast, accurate, paper"),
        ({"settings": {"width": 3}}, "exceeds has no setting called width; the settings are encoder, "),
        ({"settings": {"dropout": 1}}, "dropout cannot be 1. Expected `float` < 1.0$"),
        ({"minutes": float("nan")}, "above 0"),
        ({"device": "abacus"}, "the device abacus cannot be used"),
        ({"encoder": "/no/such/folder"}, "the encoder /no/such/folder could not be loaded"),
        ({"kind": "oracle"}, "no kind of model called oracle"),
    ],
)
def test_a_wrong_choice_is_named(quick, tmp_path, fields, message):
    with pytest.raises(InputError, match=message):
        train(tmp_path, quick(**fields))


def test_documents_without_events_of_the_schema_are_refused(quick, tmp_path):
    with pytest.raises(InputError, match="no training document has an event"):
        train(tmp_path, quick(), schema=Schema({"Other": {}}))


def test_a_folder_of_other_files_is_left_alone(quick, tmp_path):
    (tmp_path / "config.json").write_text("mine")
    with pytest.raises(InputError, match="holds files that are no model"):
        train(tmp_path, quick())
    assert (tmp_path / "config.json").read_text() == "mine"


def test_a_run_is_planned_or_refused_and_a_card_is_read_without_torch(small_model):
    code = """
import sys, pathlib
from extraction import models
from sciannot.cli import main
models.read_card(pathlib.Path(sys.argv[1]))
print(models.estimate_minutes(10**6, models.Run(minutes=5), 2))
try:
    main(["train", "train.json", "-o", sys.argv[1], "--set", "hidden=3"])
finally:
    print("torch" in sys.modules)
"""
    result = subprocess.run([sys.executable, "-c", code, small_model], capture_output=True, text=True)
    assert result.stdout.split() == ["5.3", "False"]
    assert result.stderr == "Error: hidden cannot be 3. Expected `int` >= 8\n"
