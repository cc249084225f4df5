import json
import subprocess

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from extraction import models
from extraction.events import SCIEVENTS, Event
from extraction.formats.scievents import read_documents, write_documents
from extraction.identity import seen_by, text_hash
from sciannot.cli import main
from tests.exceeds.cast import DOCUMENTS, content
from tests.product import SCIANNOT


def sciannot(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)


@pytest.fixture
def corpus(tmp_path):
    write_documents(DOCUMENTS, tmp_path / "train.json")
    return tmp_path / "train.json"


def test_train_reports_progress_and_faults_and_writes_a_model(corpus, small_encoder, tmp_path):
    write_documents([*DOCUMENTS, replace(DOCUMENTS[0], doc_id="odd", events=(Event("PRP", (1,)),))], corpus)
    options = ["--steps", 2, "--encoder", small_encoder(), "--no-biaffine", "--set", "hidden=16"]
    result = sciannot("train", corpus, "--dev", corpus, "-o", tmp_path / "model", *options)
    assert result.stdout.startswith(f"Wrote the model to {tmp_path / 'model'}. F1 on dev: TI ")
    assert "odd: Event 1 (PRP on “propose”): an event needs at least one argument" in result.stderr
    assert "5 of the 5 documents to score on are among the training documents" in result.stderr
    assert "step 2: dev TI" in result.stderr
    settings = models.read_card(tmp_path / "model").settings
    assert (settings["biaffine"], settings["hidden"]) == (0, 16)


def test_train_names_the_likely_cause_when_the_schema_does_not_fit(corpus, tmp_path):
    (tmp_path / "ontology.json").write_text('{"event_types": {"Other": {}}}')
    result = sciannot("train", corpus, "--schema", tmp_path / "ontology.json", "-o", tmp_path / "model")
    assert result.exit_code == 1
    assert "is --schema the right one?" in result.stderr


def test_predict_writes_the_models_events_in_marked_documents(small_model, corpus, tmp_path):
    output, wanted = tmp_path / "out.json", models.load_model(small_model).predict(DOCUMENTS, 0)
    result = sciannot("predict", small_model, corpus, "-o", output, "--threshold", 0)
    assert result.stdout == f"Wrote 4 documents to {output}.\n"
    assert [content(d.events) for d in read_documents(output)] == [content(d.events) for d in wanted]
    record = json.loads(output.read_text())[0]
    assert record["predicted_by"] == small_model.name
    assert record["events"][0]["confidence"] == wanted[0].events[0].confidence


def test_predict_reads_plain_text(small_model, tmp_path):
    source, output = tmp_path / "abstract.txt", tmp_path / "out.json"
    source.write_text(DOCUMENTS[0].text)
    result = sciannot("predict", small_model, source, "-o", output, "--threshold", 0)
    assert result.stdout == f"Wrote 1 document to {output}.\n"
    wanted = models.load_model(small_model).analyse(DOCUMENTS[0], 0).events
    assert content(read_documents(output)[0].events) == content(wanted) != set()


def test_a_process_that_loaded_torch_ends_with_its_own_words_alone(own_model, corpus, tmp_path):
    def predict():
        command = [*SCIANNOT, "predict", own_model, corpus, "-o", tmp_path / "out.json"]
        done = subprocess.run(command, capture_output=True, text=True)
        return done.returncode, done.stderr

    assert predict() == (0, "")
    weights = own_model / "weights.safetensors"
    weights.write_text("")
    assert predict() == (1, f"Error: {weights} is missing or damaged\n")


def test_predict_does_not_overwrite_its_input(small_model, corpus):
    before = corpus.read_bytes()
    assert "is in the input" in sciannot("predict", small_model, corpus, "-o", corpus).stderr
    assert corpus.read_bytes() == before


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--threshold=nan", "the threshold must be from 0 to 1, not nan"),
        ("--threshold=50", "the threshold must be from 0 to 1, not 50"),
        ("--device=gpu", "name one such as cpu, cuda or cuda:1"),
        ("--device=cuda:99", "the device cuda:99 cannot be used"),
    ],
)
def test_predict_refuses_a_wrong_option_and_writes_nothing(small_model, corpus, tmp_path, option, message):
    assert message in sciannot("predict", small_model, corpus, "-o", tmp_path / "out.json", option).stderr
    assert not (tmp_path / "out.json").exists()


def test_predict_says_when_a_folder_is_no_model(corpus, tmp_path):
    result = sciannot("predict", tmp_path, corpus, "-o", tmp_path / "out.json")
    assert (result.exit_code, result.stderr) == (
        1,
        f"Error: {tmp_path} is not a trained model: it has no model.json\n",
    )


def test_predict_does_not_overwrite_a_file_of_its_input_folder(small_model, corpus):
    before = corpus.read_bytes()
    assert "is in the input" in sciannot("predict", small_model, corpus.parent, "-o", corpus).stderr
    assert corpus.read_bytes() == before


def test_a_whole_dataset_trains_on_train_chooses_on_dev_and_leaves_test_alone(small_encoder, tmp_path):
    (data := tmp_path / "data").mkdir()
    for split, documents in (("train", DOCUMENTS[:2]), ("dev", DOCUMENTS[2:3]), ("test", DOCUMENTS[3:])):
        write_documents(documents, data / f"{split}.json")
    ontology = SCIEVENTS.to_ontology()
    ontology["event_types"]["NEW"] = {}
    (data / "ontology.json").write_text(json.dumps(ontology))
    result = sciannot("train", data, "-o", tmp_path / "model", "--steps", 1, "--encoder", small_encoder())
    assert "Left out the test split." in result.stderr
    card = models.read_card(tmp_path / "model")
    assert (card.training["dev_documents"], "NEW" in card.schema.event_types) == (1, True)
    assert seen_by(tmp_path / "model") == sorted(text_hash(document.text) for document in DOCUMENTS[:2])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--no-distances"], "exceeds has no setting called distances"),
        (["--model", "a-mdl-eegcn"], "the detector is always trained afresh"),
        (["--set", "hidden=10"], "a model that is trained further keeps its hidden"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(small_model, corpus, tmp_path, options, message):
    result = sciannot("train", corpus, "-o", tmp_path / "model", "--start-from", small_model, *options)
    assert result.exit_code and message in result.stderr
