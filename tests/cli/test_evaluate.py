import json
import os

import pytest
from click.testing import CliRunner

from extraction.formats.scievents import document_record
from sciannot.cli import main
from tests.workflow.samples import EVENTS, damaged, labelled


def evaluate(*arguments):
    return CliRunner().invoke(main, ["evaluate", *map(str, arguments)])


@pytest.fixture
def write(tmp_path):
    def to_file(name, value):
        (tmp_path / name).write_text(json.dumps(value))
        return tmp_path / name

    return to_file


@pytest.fixture
def gold(write):
    return write("gold.json", [document_record(labelled(name)) for name in "ab"])


@pytest.mark.parametrize("name", ["light.json", "heavy.json"])
def test_scores_equal_the_released_scorers(shared_data, name):
    folder = shared_data / "scoring"
    scores = json.loads(evaluate(folder / "gold.json", folder / name, "--json").stdout)
    for metric, rates in json.loads((folder / "expected.json").read_text())[name].items():
        assert scores[metric] == pytest.approx(rates, abs=1e-4)


def test_every_shape_of_prediction_scores_the_same(write, gold):
    shapes = [
        [EVENTS, damaged(3)],
        [{"doc_id": "b", "events": damaged(3)}, {"doc_id": "a", "events": EVENTS}],
        [document_record(labelled("a")), document_record(labelled("b")) | {"events": damaged(3)}],
    ]
    first, *others = (json.loads(evaluate(gold, write("p.json", shape), "--json").stdout) for shape in shapes)
    assert others == [first, first]
    assert first["AC"] == {"precision": 92.3077, "recall": 85.7143, "f1": 88.8889}
    assert (first["types"]["PUR"]["AC"]["f1"], first["forms"]["sub_event"]["AC"]["f1"]) == (50, 100)


def test_several_files_give_the_mean_and_the_spread(write, gold):
    runs = write("one.json", [EVENTS, EVENTS]), write("two.json", [[], []])
    scores = json.loads(evaluate(gold, *runs, "--json").stdout)
    assert (scores["TC"]["f1"], scores["spread"]["TC"]["f1"], len(scores["runs"])) == (50, 70.7107, 2)
    assert "50.00 ± 70.71" in evaluate(gold, *runs).stdout


def test_a_document_without_predictions_counts_as_missed(write, gold):
    result = evaluate(gold, write("p.json", [{"doc_id": "a", "events": EVENTS}]), "--json")
    assert (json.loads(result.stdout)["TC"]["recall"], "nothing for 1 of 2" in result.stderr) == (50, True)


def test_the_table_has_only_the_forms_that_gold_has(write):
    plain = {"event_type": "PRP", "trigger": {"offsets": [1]}}
    parent = plain | {"arguments": [{"argument_type": "Content", "offsets": [3, 5]}]}
    gold = write("gold.json", [document_record(labelled("a")) | {"events": [parent]}])
    table = evaluate(gold, write("p.json", [[plain]])).stdout.partition("F1 on complex forms")[2]
    assert table.split() == ["TC", "AC", "inconsecutive", "0.00", "0.00"]


def test_gold_without_events_is_pointed_out(write):
    gold = write("gold.json", [document_record(labelled("a")) | {"events": []}])
    assert "gold.json has no events, so every score is 0" in evaluate(gold, write("p.json", [EVENTS])).stderr


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        ([EVENTS], "one entry for each of the 2 gold documents, and it has 1"),
        ([{"doc_id": "c", "events": []}], "record 1: the document c is not in the gold file"),
        ([{"doc_id": "a", "events": []}] * 2, "record 2: the document a is predicted twice"),
        ([{"doc_id": "a", "document": ["other"], "events": []}], "its tokens differ"),
        (
            [[], [{"event_type": "PRP", "trigger": {"offsets": [99]}}]],
            "record 2 (b): event 1 (PRP): the trigger has offset 99",
        ),
        ([EVENTS] * 3, "one entry for each of the 2 gold documents, and it has 3"),
        ([{"doc_id": "b", "events": []}, []], "record 2: it has no `doc_id`, unlike the first"),
        ({"a": []}, "predictions are an array"),
    ],
)
def test_predictions_that_do_not_fit_are_refused_with_the_cause(write, gold, predictions, message):
    result = evaluate(gold, write("p.json", predictions))
    assert (result.exit_code, result.stdout) == (1, "")
    assert "p.json" in result.stderr and message in result.stderr


def test_predictions_may_come_through_a_pipe(gold):
    out, into = os.pipe()
    os.write(into, json.dumps([EVENTS, EVENTS]).encode())
    os.close(into)
    assert json.loads(evaluate(gold, f"/dev/fd/{out}", "--json").stdout)["TC"]["f1"] == 100
    os.close(out)
