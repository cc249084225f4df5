import json

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

import extraction
from extraction import models
from extraction.assistance.doubts import doubts
from extraction.errors import InputError
from extraction.events import SCIEVENTS, Document
from extraction.formats.scievents import read_documents, write_documents
from extraction.gcn.predictor import tag
from sciannot.cli import main
from tests.gcn.cast import DEV, SMALL, TRAIN, quick, trained, triggers
from tests.noise.language import needs_parser

pytestmark = needs_parser


@pytest.fixture
def model(tmp_path_factory):
    return extraction.load_model(trained(tmp_path_factory))


def test_it_finds_the_triggers_of_raw_text(model):
    found, empty = model.predict(["We propose a ranker for dialogue .", ""])
    assert triggers(found.events) == [("PRP", (1,))]
    assert found.events[0].confidence > 0.5
    assert empty.events == ()
    assert model.card.scores["TC"] == 100


def test_the_annotation_of_the_text_being_read_makes_no_difference(model):
    assert model.analyse(DEV[0]) == model.analyse(replace(DEV[0], events=()))


def test_the_end_of_a_long_sentence_is_read(model):
    def last_word(ending):
        text = "We propose a ranker for dialogue , " * 70 + ending
        parts = model.reader.sentences(Document.from_text("long", text, [text]))
        return tag(model.network, parts).types[491].tolist()

    assert last_word("we propose") != last_word("we evaluate")


def test_it_completes_a_type_and_doubts_triggers_but_no_arguments(model):
    assert model.complete(DEV[0], (8,))[0].type == "WKS"
    assert doubts(model, DEV[0]) == []
    moved = replace(DEV[0], events=(replace(DEV[0].events[0], trigger=(14,)), DEV[0].events[1]))
    assert {doubt.message for doubt in doubts(model, moved)} == {
        "PRP “table” is unlikely",
        "PRP “propose” may be missing",
    }


def test_a_stopped_run_goes_on_to_the_weights_of_an_unbroken_one(tmp_path):
    def stop(progress):
        if progress.scores:
            raise KeyboardInterrupt

    whole, broken, steps = tmp_path / "whole", tmp_path / "broken", []
    run = quick(whole, {"noise": 0.3}, epochs=10, resume=True)
    models.train(TRAIN, DEV, SCIEVENTS, whole, run)
    with pytest.raises(KeyboardInterrupt):
        models.train(TRAIN, DEV, SCIEVENTS, broken, run, stop)
    with pytest.raises(InputError, match="other documents"):
        models.train(TRAIN[1:], DEV, SCIEVENTS, broken, run)
    models.train(TRAIN, DEV, SCIEVENTS, broken, run, lambda progress: steps.append(progress.step))
    assert steps == list(range(7, 61))
    assert (broken / "weights.safetensors").read_bytes() == (whole / "weights.safetensors").read_bytes()


def test_the_commands_train_a_variant_from_an_encoder_and_predict_with_it(tmp_path):
    source, folder, output = (str(tmp_path / name) for name in ("train.json", "model", "found.json"))
    write_documents(TRAIN, tmp_path / "train.json")
    sizes = [word for name, value in SMALL.items() for word in ("--set", f"{name}={value}")]
    options = [
        "--model",
        "a-mdl-eegcn",
        "--no-attention",
        "--noise",
        "0.2",
        "--epochs",
        "14",
        "--threads",
        "1",
    ]
    for command in (
        ["train", source, "-o", folder, *options, *sizes],
        ["predict", folder, source, "-o", output],
    ):
        result = CliRunner().invoke(main, command)
        assert result.exit_code == 0, result.output
        assert " AC " not in result.output
    card = json.loads((tmp_path / "model" / "model.json").read_text())
    assert (card["preset"], card["settings"]["noise"]) == ("mdl-eegcn", 0.2)
    assert triggers(read_documents(tmp_path / "found.json")[0].events) == triggers(TRAIN[0].events)


@pytest.mark.parametrize(
    "content", [b"", b"a 1 2\nb 1\n", b"a one two\n", b"a nan 1\n", b"a\nb\n", b"2 2\n\xff\x00 \x80"]
)
def test_a_file_that_holds_no_vectors_is_refused(tmp_path, content):
    (tmp_path / "bad.vec").write_bytes(content)
    with pytest.raises(InputError, match="no text file of word vectors"):
        run = quick(tmp_path / "model", {"vectors": str(tmp_path / "bad.vec")})
        models.train(TRAIN, DEV, SCIEVENTS, tmp_path / "model", run)


def test_without_the_parser_it_says_how_to_get_it(tmp_path, tmp_path_factory, monkeypatch):
    folder = trained(tmp_path_factory)
    monkeypatch.setenv("SCIANNOT_SPACY_MODEL", str(tmp_path))
    with pytest.raises(InputError, match="spacy download"):
        extraction.load_model(folder)
    with pytest.raises(InputError, match="spacy download"):
        models.train(TRAIN, DEV, SCIEVENTS, tmp_path / "model", quick(tmp_path / "model"))
