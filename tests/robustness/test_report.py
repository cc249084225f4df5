import json

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import stats

from extraction.errors import InputError
from extraction.events import SCIEVENTS, Document, Event, score
from extraction.events.scores import PAPER_METRICS
from extraction.formats.scievents import write_documents
from extraction.models import Analysis, Card, Model
from extraction.noise import transform
from extraction.robustness.evaluation import evaluate
from extraction.robustness.significance import f1, paired_p
from sciannot.cli import main
from tests.assist.cast import abstracts
from tests.gcn.cast import DEV, trained
from tests.noise.language import needs_gpt2, needs_parser, needs_wordnet

DOCUMENTS = abstracts(20)
PLAIN = ["keyboard", "ocr", "spelling_error", "typos", "ent_typos", "tense", "swap_syn", "pdf"]
SUBSETS = ["length_up_to_50", "length_over_50", "perplexity_top_50", "perplexity_top_20"]
KEYS = ["original", *PLAIN, "tense+typos", "swap_syn+typos", *SUBSETS]


class Dictionary(Model):
    """Finds the words that it knows, so that its scores can be worked out by hand."""

    def __init__(self, **types):
        fields = {"settings": {}, "decoding": {}, "scores": {}, "training": {}}
        super().__init__(Card(kind="dictionary", preset="", ontology=SCIEVENTS.to_ontology(), **fields))
        self.types = types

    def analyse(self, document, threshold=None):
        found = [Event(self.types[t], (i,)) for i, t in enumerate(document.tokens) if t in self.types]
        return Analysis(tuple(found), 0, [])


BOTH, ONE = Dictionary(propose="PRP", evaluate="WKS"), Dictionary(propose="PRP")


def test_a_row_is_the_scorers_figure_for_each_seed_with_students_interval():
    row = evaluate({"both": BOTH}, DOCUMENTS, ["typos"], 3).json()["typos"]
    copies = [[transform(document, "typos", seed) for document in DOCUMENTS] for seed in range(3)]
    runs = [score([d.events for d in copy], [d.events for d in BOTH.predict(copy)])["TC"] for copy in copies]
    values = [run.f1 for run in runs]
    assert row["TC"]["runs"] == pytest.approx(values, abs=1e-3)
    assert row["TC"]["recall"] == pytest.approx(np.mean([run.recall for run in runs]), abs=1e-3)
    assert row["TC"]["interval"] == pytest.approx(
        tuple(stats.ttest_1samp(values, 0).confidence_interval()), abs=1e-3
    )
    assert (row["TC"]["precision"], row["TC"]["gold"], len(row["examples"])) == (100, 40, 3)
    for example in row["examples"]:
        before, after = (
            next(piece["text"] for piece in example[side] if piece["mark"])
            for side in ("original", "damaged")
        )
        assert before == example["trigger"]
        assert before in BOTH.types and after not in BOTH.types


def test_each_further_model_is_tested_against_the_first():
    found = evaluate({"both": BOTH, "twin": BOTH, "one": ONE}, DOCUMENTS, ["ocr"], 2).json()
    assert "p" not in found["both"]["ocr"]["TC"]
    assert found["twin"]["ocr"]["TC"]["p"] == 1
    assert found["one"]["original"]["TC"]["f1"] == pytest.approx(66.6667)
    assert found["one"]["original"]["TC"]["p"] < 0.001


def test_the_paired_test_agrees_with_an_exact_one():
    random = np.random.default_rng(1)
    first, second = (np.c_[random.integers(0, 6, 9), np.full((9, 2), 6)] for _ in range(2))
    both = np.r_[first, second]
    exact = stats.permutation_test(
        (np.arange(9), np.arange(9, 18)),
        lambda a, b: f1(both[a.astype(int)].sum(0)) - f1(both[b.astype(int)].sum(0)),
        permutation_type="samples",
    )
    assert paired_p(first, second) == pytest.approx(exact.pvalue, abs=0.03)


def two_sentences(first, second):
    events = Event("PRP", (1,)), Event("WKS", (len(first.split()) + 1,))
    return [Document.from_text("two", f"{first} {second}", [first, second], events=events)]


def test_an_event_counts_under_the_length_of_its_sentence():
    documents = two_sentences("We propose " + "it " * 47 + ".", "We evaluate " + "it " * 48 + ".")
    found = evaluate({"one": ONE}, documents, ["length_up_to_50", "length_over_50"]).json()
    assert [(row["TC"]["gold"], row["TC"]["recall"]) for row in found.values()] == [(2, 50), (1, 100), (1, 0)]


@needs_gpt2
def test_the_top_by_perplexity_is_the_less_plausible_text():
    documents = two_sentences("We propose a new method for this task .", "Of evaluate zebra the under .")
    row = evaluate({"one": ONE}, documents, ["perplexity_top_50"]).json()["perplexity_top_50"]
    assert (row["TC"]["gold"], row["TC"]["recall"]) == (1, 0)


@pytest.mark.parametrize(
    ("variable", "command", "skipped"),
    [
        ("SCIANNOT_SPACY_MODEL", "spacy download", ["tense", "tense+typos"]),
        ("SCIANNOT_WORDNET", "wordnet-base", ["swap_syn", "swap_syn+typos"]),
        ("SCIANNOT_GPT2", "hf download", ["perplexity_top_50", "perplexity_top_20"]),
    ],
)
def test_missing_language_data_skips_only_its_rows(monkeypatch, tmp_path, variable, command, skipped):
    monkeypatch.setenv(variable, str(tmp_path))
    report = evaluate({"one": ONE}, DOCUMENTS[:2], [*skipped, "typos", "length_up_to_50"], 1)
    assert [key for key, row in report.json().items() if command in row.get("skipped", "")] == skipped
    assert [row.key for row in report.rows if row.cells] == ["original", "typos", "length_up_to_50"]
    assert report.table("TC").text().count("skipped") == 2


def test_what_cannot_be_scored_is_refused():
    with pytest.raises(InputError, match="no row 'typo'"):
        evaluate({"one": ONE}, DOCUMENTS, ["typo"])
    with pytest.raises(InputError, match="no events"):
        evaluate({"one": ONE}, abstracts(2, labelled=False))
    with pytest.raises(InputError, match="knows none"):
        evaluate(
            {"one": ONE}, [Document.from_text("x", "It grew", ["It grew"], events=(Event("Growth", (1,)),))]
        )


@needs_parser
@needs_wordnet
@needs_gpt2
def test_the_command_runs_every_row(tmp_path, tmp_path_factory):
    write_documents(DEV, tmp_path / "gold.json")
    given = ["robustness", str(trained(tmp_path_factory)), str(tmp_path / "gold.json")]
    found = json.loads(CliRunner().invoke(main, [*given, "--json", "--seeds", "2"]).stdout)
    assert list(found) == KEYS
    assert all(set(PAPER_METRICS) <= set(row) for row in found.values())
    assert found["original"]["TC"]["f1"] == 100

    text = (
        CliRunner().invoke(main, [*given, "--rows", "ocr+pdf", "--chart", str(tmp_path / "chart.svg")]).stdout
    )
    assert "Ocr + PDF" in text and "95% interval over 3 seeds" in text
    assert "AC is 0 in every row." in text
    assert "Ocr + PDF" in (tmp_path / "chart.svg").read_text()
