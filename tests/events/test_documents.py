import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.errors import InputError
from extraction.events import Document


def document(text):
    return Document.from_text("d", text, [text])


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("BERT-based (p < 0.05).", ["bert", "-", "based", "(", "p", "<", "0", ".", "05", ")", "."]),
        ("a\r\n\tb  c\u00a0d", ["a", "b", "c", "d"]),
        ("cafe\u0301 \U0001d465 👩‍🔬!", ["cafe\u0301", "\U0001d465", "👩‍🔬", "!"]),
    ],
)
def test_tokens_are_lower_cased_words_and_single_signs(text, tokens):
    assert list(document(text).tokens) == tokens


@given(st.text(max_size=60))
def test_words_and_gaps_spell_the_text(text):
    made = document(text)
    spelt = "".join(gap + word for gap, word in zip(made.gaps, made.words, strict=True))
    assert made.text == text and text.startswith(spelt)
    assert [word.lower() for word in made.words] == list(made.tokens)


def test_a_document_that_arrives_with_tokens_keeps_them_and_finds_them_in_its_text():
    made = Document.from_tokens(
        "d", ["il-6", "rose", ".", "it", "fell"], "IL-6  rose. It fell", ["IL-6 rose.", "It fell"]
    )
    assert (made.words, made.sentence_starts) == (["IL-6", "rose", ".", "It", "fell"], [0, 3])


def test_the_token_limit_is_named():
    assert len(document("a " * 5000).tokens) == 5000
    with pytest.raises(InputError, match="5,001 tokens; the limit is 5,000"):
        document("a " * 5001)


@pytest.mark.parametrize(
    ("nugget", "wording"),
    [((0, 1, 2), "IL-6"), ((2, 3, 4, 5), "6 (Hu)"), ((6, 7), "binds DNA"), ((7, 0, 1, 2), "DNA … IL-6")],
)
def test_a_nugget_is_worded_as_its_author_wrote_it(nugget, wording):
    written = Document.from_tokens(
        "d", ["il", "-", "6", "(", "hu", ")", "binds", "dna"], "IL-6 (Hu) binds\nDNA", []
    )
    assert written.wording(nugget) == wording
