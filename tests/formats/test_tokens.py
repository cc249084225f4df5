from itertools import pairwise

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from extraction.events import Document
from extraction.events.tokens import locate, split_sentences, token_spans
from extraction.formats.scievents import read_documents


@pytest.mark.parametrize(
    "marked",
    [
        "We test it. |Does it work? |It does!",
        "It rose 0.5% (see Fig. 2, e.g. Lu et al. (2021) vs. Ours). |p53 fell.",
        "E. coli was given i.p. daily, etc. and died. |So did kinase C. |It took 24 h. |mRNA rose.",
        "We ask “is it red?” of models. |They say “no.” |(2) We stop.",
        "Code is at https://github.com/a/b. |A line\nthat wraps is whole.\n|A space was lost.|It is found.",
        "Three steps: 1. We read. |2. We write... Then we rest.",
        "It is as in Fig. 2. |We saw 12 vs. 15. |It lies on chromosome no. 12. |We said no. |It held.",
        "Synechocystis sp. PCC 6803 and Candida spp. (n = 12) grew, incl. Yeast. |So did Bacillus sp. |It died.",
        "we test . |tokens have no case .",
        "我们提出了方法。|“它有效。”|好",
    ],
)
def test_where_a_sentence_ends(marked):
    assert split_sentences(marked.replace("|", "")) == [each.strip() for each in marked.split("|")]


def test_nearly_every_end_of_phees_sentences_is_found_and_few_others(shared_data):
    texts = [document.text.strip() for document in read_documents(shared_data / "phee" / "train.json")]
    found = split_sentences(" ".join(texts))
    assert len(set(found) & set(texts)) > 0.99 * len(set(texts))


@given(st.text(st.sampled_from([*"aAb1.!?。”)( \n", "\u0301"]), max_size=30))
def test_sentences_hold_every_token_whole(text):
    def tokens(part):
        return [part[start:end] for start, end in token_spans(part)]

    assert [token for sentence in split_sentences(text) for token in tokens(sentence)] == tokens(text)


AWKWARD = [*"aBİiΣς.ẞ \n\t\xa0\xad\u0307\u0301\u0600\u200d\x00👩", "\u200b" * 50]


@given(st.lists(st.sampled_from(AWKWARD), max_size=12).map("".join) | st.text())
@example("a" + "\u200b" * 50 + "b")
@example("İi\u0307 İx i\u0307x")
def test_the_tokens_of_raw_text_are_found_just_where_they_were_cut(text):
    document = Document.from_text("d", text)
    assert list(document.spans) == token_spans(text)
    assert list(document.tokens) == [text[start:end].lower() for start, end in document.spans]


@given(st.text("aBİς \n", max_size=12), st.sets(st.integers(1, 11)))
def test_pieces_are_found_in_the_same_places_with_and_without_a_search(text, cuts):
    letters = "".join(text.split())
    pieces = [letters[start:end] for start, end in pairwise([0, *sorted(cuts), 12]) if letters[start:end]]
    searched = locate(pieces, f"\t{text}")
    assert locate(pieces, f" {text}") == searched
