import re
import unicodedata
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.errors import InputError, Missing
from extraction.events import SCIEVENTS, Argument, Document, Event, link_targets, validate
from extraction.events.scores import tuples
from extraction.noise import augmented, letters, transform
from extraction.noise.edits import Edit, rewrite
from extraction.noise.parser import LONGEST_SENTENCE, sentences
from extraction.noise.wordnet import find_wordnet, synonyms
from tests.events.strategies import N_TOKENS, annotations
from tests.noise.language import needs_parser, needs_wordnet

WORDS = [
    "We",
    "a",
    "efficient",
    "Parsers",
    "improves",
    "IL2",
    "37",
    "-",
    "(",
    "naïve",
    "İzmir",
    "語",
    "😀",
    "of",
]
PLAIN = ["keyboard", "ocr", "spelling_error", "typos", "ent_typos", "pdf", "pdf+pdf", "ocr+pdf+typos"]


@st.composite
def documents(draw):
    words = draw(st.lists(st.sampled_from(WORDS), min_size=N_TOKENS, max_size=N_TOKENS))
    cut = draw(st.integers(1, N_TOKENS - 1))
    parts = [draw(st.sampled_from([" ", "\n", "  "])).join(part) for part in (words[:cut], words[cut:])]
    return Document.from_text("drawn", f" {' '.join(parts)}\n", parts, events=draw(annotations()))


def plain(text, *events):
    return Document.from_text("plain", text, [text], events=events)


def nuggets(document):
    return [n for e in document.events for n in (e.trigger, *(a.offsets for a in e.arguments))]


def problems(document):
    return [(p.rule, p.event) for p in validate(document.events, SCIEVENTS, len(document.tokens))]


def assert_sound(document, damaged):
    raw = Document.from_text("raw", damaged.text, [damaged.text])
    assert (damaged.tokens, damaged.spans) == (raw.tokens, raw.spans)
    assert len(damaged.sentence_starts) == len(document.sentence_starts)
    assert problems(damaged) == problems(document)
    assert link_targets(damaged.events) == link_targets(document.events)
    assert [len(s) for s in tuples(damaged.events).values()] == [
        len(s) for s in tuples(document.events).values()
    ]


@settings(max_examples=150)
@given(documents(), st.sampled_from(PLAIN), st.integers(0, 99), st.sampled_from([None, 1]))
def test_a_damaged_document_is_tokenised_like_raw_text_and_has_as_much_to_find(document, name, seed, rate):
    damaged = transform(document, name, seed, rate)
    assert_sound(document, damaged)
    assert damaged == transform(document, name, seed, rate)


@needs_parser
@needs_wordnet
@settings(max_examples=30)
@given(documents(), st.sampled_from(["tense", "swap_syn", "swap_syn+typos", "pdf+tense"]), st.integers(0, 99))
def test_so_has_one_with_other_words(document, name, seed):
    assert_sound(document, transform(document, name, seed, 1))


@settings(max_examples=60)
@given(documents(), st.integers(0, 99))
def test_after_pdf_damage_each_nugget_still_holds_its_letters_in_their_order(document, seed):
    def letters_of(source, nugget):
        return unicodedata.normalize("NFKC", "".join(source.words[i] for i in nugget)).replace("-", "")

    damaged = transform(document, "pdf", seed, 1)
    for old, new in zip(nuggets(document), nuggets(damaged), strict=True):
        remaining = iter(letters_of(damaged, new))
        assert all(letter in remaining for letter in letters_of(document, old))


def test_reversed_and_inconsecutive_nuggets_follow_splits_and_joins():
    arguments = (Argument("Content", (6, 0, 1), "APP"), Argument("Target", (3, 5), "TAK"))
    document = plain("Machine translation : we propose a robust one", Event("PRP", (4,), arguments))
    damaged = rewrite(
        document, [Edit(1, 2, "trans-\nlation"), Edit(4, 5, "pro pose"), Edit(6, 8, "robustone")]
    )
    assert damaged.text == "Machine trans-\nlation : we pro pose a robustone"
    assert nuggets(damaged) == [(6, 7), (9, 0, 1, 2, 3), (5, 8)]


def test_tokens_that_the_text_lacks_and_the_case_of_tokens_are_kept():
    document = Document.from_tokens("given", ["Cells", "-LRB-", "grow"], "Cells grow", ["Cells grow"])
    damaged = rewrite(document, [Edit(0, 1, "Ce lls")])
    assert damaged.tokens == ("Ce", "lls", "-LRB-", "grow")
    assert transform(document, "typos", rate=1).tokens[1] == "-LRB-"


@pytest.mark.parametrize("name", ["keyboard", "ocr", "spelling_error", "typos"])
def test_three_words_in_ten_are_changed_and_other_ones_for_another_seed(name):
    document = plain("regulation " * 2000)
    first, second = (transform(document, name, seed) for seed in (0, 1))
    assert sum(word != "regulation" for word in first.words) == pytest.approx(600, abs=60)
    assert first.text != second.text


def test_each_kind_of_mistake_is_of_its_kind():
    def all_of(mistake, word):
        return {mistake(word, Random(seed)) for seed in range(300)}

    assert all_of(letters.keyboard, "S") == set("ADWEZX")
    assert all_of(letters.ocr, "ml") == {"rnl", "m1", "mI"}
    assert {"Recieve", "Receiv", "Reseive"} <= all_of(letters.spelling_error, "Receive")
    assert {typo for typo in all_of(letters.typo, "cat") if len(typo) < 4} == {"at", "ct", "ca", "act", "cta"}


def test_pdf_damage_has_all_four_kinds():
    text = transform(plain("efficient parsing " * 100), "pdf").text
    for sign in ("eﬃcient", "par-\nsing", "efficientparsing", "pars ing|parsi ng|pa rsing"):
        assert re.search(sign, text), sign


def test_ent_typos_touches_nuggets_and_no_trigger():
    arguments = (Argument("Content", (2,), "APP"), Argument("Target", (4,), "E-PUR"))
    events = Event("PRP", (1,), arguments), Event("PUR", (4,), (Argument("Aim", (5,), "TAK"),))
    document = plain("We propose parsers to handle documents", *events)
    damaged = transform(document, "ent_typos", rate=1)
    assert [i for i, word in enumerate(damaged.words) if word != document.words[i]] == [2, 5]


@needs_parser
def test_tense_changes_every_verb_and_nothing_else():
    document = plain("The drug inhibits growth, and we know that the results are good.")
    assert (
        transform(document, "tense").text
        == "The drug inhibited growth, and we knew that the results were good."
    )


@needs_parser
@needs_wordnet
def test_a_synonym_is_inflected_like_the_word_and_the_trigger_covers_all_of_it():
    assert synonyms(find_wordnet(), "abounding", "adj") == ["galore"]
    document = plain("We performed it.", Event("WKS", (1,)))
    copies = [transform(document, "swap_syn", seed, 1) for seed in range(30)]
    assert {"We executed it.", "We did it."} <= {copy.text for copy in copies}
    copies = [
        transform(plain("We accomplished it.", Event("WKS", (1,))), "swap_syn", s, 1) for s in range(60)
    ]
    assert {copy.text: copy.events[0].trigger for copy in copies}["We carried out it."] == (1, 2)


def test_what_is_missing_is_named_with_its_command(monkeypatch, tmp_path):
    monkeypatch.setenv("SCIANNOT_SPACY_MODEL", str(tmp_path))
    monkeypatch.setenv("SCIANNOT_WORDNET", str(tmp_path))
    with pytest.raises(Missing, match="spacy download en_core_web_sm"):
        transform(plain("It works."), "tense")
    with pytest.raises(Missing, match="apt-get install wordnet-base"):
        transform(plain("It works."), "swap_syn")
    with pytest.raises(InputError, match="no transformation 'typo'"):
        transform(plain("It works."), "ocr+typo")


def test_an_endless_sentence_is_read_in_parts_that_leave_nothing_out():
    parts = sentences(plain("word " * 900))
    assert [token for part in parts for token in part] == list(range(900))
    assert max(map(len, parts)) == LONGEST_SENTENCE


def test_augmentation_damages_its_share_afresh_in_each_epoch():
    corpus = [plain(f"Document {number} " + "has several more words " * 5) for number in range(200)]
    first, again, second = (list(augmented(corpus, 0.5, 0, epoch)) for epoch in (0, 0, 1))
    assert first == again != second
    assert sum(a != b for a, b in zip(first, corpus, strict=True)) == pytest.approx(100, abs=20)
    assert list(augmented(corpus, 0, 0, 0)) == corpus


def test_augmentation_damages_no_document_before_it_is_asked_for():
    waiting = iter([plain("One text"), plain("Another")])
    next(augmented(waiting, 1, 0, 0))
    assert next(waiting).text == "Another"
