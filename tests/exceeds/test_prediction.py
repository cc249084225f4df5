import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import extraction
from extraction import models
from extraction.assistance.doubts import doubts
from extraction.errors import InputError
from extraction.events import MAX_TOKENS, SCIEVENTS, Argument, Document, Event, validate
from extraction.exceeds import tuning
from tests.exceeds.cast import DOCUMENTS, content

PROPOSAL = DOCUMENTS[0]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """The folder of a real model that has learnt the cast by heart."""
    folder = tmp_path_factory.mktemp("trained")
    models.train(DOCUMENTS, DOCUMENTS, SCIEVENTS, folder, models.Run(steps=120, threads=1))
    return folder


@pytest.fixture(scope="module")
def model(trained):
    return models.load_model(trained)


@pytest.mark.parametrize("precision", ["int8", "bfloat16", "float32"])
def test_every_complex_form_is_learnt_and_predicted_from_raw_text(trained, precision):
    predicted = models.load_model(trained, precision=precision).predict([d.text for d in DOCUMENTS])
    assert [content(d.events) for d in predicted] == [content(d.events) for d in DOCUMENTS]


@pytest.mark.parametrize(("agreement", "chosen"), [(90, "int8"), (101, "float32")])
def test_a_lower_precision_is_used_only_if_it_agrees_on_dev(
    trained, tmp_path, monkeypatch, agreement, chosen
):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_vnni": True})
    monkeypatch.setattr(tuning, "MIN_AGREEMENT", agreement)
    card = models.train(DOCUMENTS, DOCUMENTS, SCIEVENTS, tmp_path, models.Run(start_from=trained, steps=1))
    assert (card.decoding["precision"], list(card.training["precisions"])) == (chosen, ["int8"])


def test_events_have_ids_and_no_argument_is_surer_than_its_event(trained):
    proposal, purpose = extraction.load_model(str(trained)).predict([PROPOSAL.text])[0].events
    assert proposal.arguments[-1].event_id == purpose.id != proposal.id
    assert all(0.3 < argument.confidence <= proposal.confidence <= 1 for argument in proposal.arguments)


def test_a_document_gets_the_same_result_alone_in_a_batch_and_among_threads(model):
    together = model.predict(DOCUMENTS, 0.01)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda document: model.predict([document], 0.01)[0], DOCUMENTS)) == together


def test_raw_text_and_its_lower_cased_tokens_are_read_alike(model):
    text = DOCUMENTS[2].text
    tokenised = Document.from_tokens("", DOCUMENTS[2].tokens, text, text.split(". "))
    raw, given = model.predict([text, tokenised], 0.01)
    assert raw.events == given.events != ()


def test_a_model_that_never_saw_a_capital_ignores_case(quick, tmp_path):
    lowered = [replace(document, text=document.text.lower()) for document in DOCUMENTS]
    models.train(lowered, [], SCIEVENTS, tmp_path, quick())
    model = models.load_model(tmp_path)
    assert model.analyse(PROPOSAL, 0) == model.analyse(lowered[0], 0)


def test_the_longest_document_is_read_to_its_end(model):
    repeats = MAX_TOKENS // len(PROPOSAL.tokens)
    (document,) = model.predict([" ".join([PROPOSAL.text] * repeats)], 0.02)
    assert len(document.tokens) == MAX_TOKENS
    assert validate(document.events, SCIEVENTS, MAX_TOKENS) == []
    assert max(event.trigger[0] for event in document.events) >= MAX_TOKENS - len(PROPOSAL.tokens)


def test_a_longer_text_is_refused(model):
    with pytest.raises(InputError, match="the limit is 5,000"):
        model.predict(["a " * (MAX_TOKENS + 1)])


@settings(max_examples=25)
@given(
    st.lists(
        st.text(max_size=8) | st.sampled_from(["We propose", "[SEP]", "ACGT" * 200, "👩‍🔬", "."]), max_size=20
    )
)
def test_any_text_gives_a_valid_annotation(model, parts):
    (document,) = model.predict([" ".join(parts)], 0)
    assert validate(document.events, SCIEVENTS, len(document.tokens)) == []


def test_a_marked_trigger_is_completed(model):
    known = [Event("PUR", (6,), id="mine")]
    first, *others = model.complete(PROPOSAL, (1,), known)
    assert first.confidence > 0.5 > others[0].confidence
    best = {argument.role: argument for argument in reversed(first.arguments)}
    assert content([replace(first, arguments=tuple(best.values()))]) == content(PROPOSAL.events[:1])
    assert best["Target"].event_id == "mine"
    assert not any(argument.linked_type for argument in model.complete(PROPOSAL, (1,))[0].arguments)


def test_the_type_that_a_person_chose_is_completed_however_unlikely(model):
    unlikely = min(SCIEVENTS.event_types.keys() - {event.type for event in model.complete(PROPOSAL, (1,))})
    assert model.complete(PROPOSAL, (1,), [Event(unlikely, (1,))])[-1].type == unlikely


def test_a_models_files_cannot_name_other_code_or_files(own_model):
    def add(name, **keys):
        (own_model / name).write_text(json.dumps(json.loads((own_model / name).read_text()) | keys))

    add("config.json", attn_implementation="other", _attn_implementation_internal="other")
    assert models.load_model(own_model).extractor.network.encoder.config._attn_implementation == "sdpa"
    add("tokenizer_config.json", tokenizer_file=str(own_model / "elsewhere.json"))
    with pytest.raises(InputError, match="damaged"):
        models.load_model(own_model)


def test_a_trigger_in_a_later_window_is_completed_in_the_documents_offsets(model):
    document = Document.from_text("", " ".join([PROPOSAL.text] * 30))
    arguments = [argument for event in model.complete(document, (291,)) for argument in event.arguments]
    assert (290,) in [argument.offsets for argument in arguments]


def test_a_trigger_outside_the_text_is_refused(model):
    with pytest.raises(InputError, match="outside the text"):
        model.complete(PROPOSAL, (99,))


def test_given_annotations_are_rated(model):
    arguments = (
        Argument("Content", (3, 4), "APP"),
        Argument("Content", (8,), "APP"),
        Argument("None", (0,), "OG"),
    )
    right, wrong, unknown = model.rate(
        PROPOSAL, [Event("PRP", (1,), arguments), Event("CMP", (2,)), Event("?", (1,))]
    )
    assert right.confidence > 0.5 > 0.01 > wrong.confidence > 0
    assert unknown.confidence is None
    first, second, third = (argument.confidence for argument in right.arguments)
    assert first > 0.5 > 0.01 > second > 0
    assert third is None


def test_unfamiliar_text_is_less_certain_and_lies_further_away(model):
    texts = [PROPOSAL.text, PROPOSAL.text.replace("long", "short"), "Rain fell, and we thought about dinner."]
    known, near, far = (model.analyse(Document.from_text("", text)) for text in texts)
    assert 0 < known.uncertainty < far.uncertainty < 1
    assert np.linalg.norm(known.embedding) == pytest.approx(1, abs=1e-4)
    assert np.dot(known.embedding, near.embedding) > np.dot(known.embedding, far.embedding)


def test_a_model_is_only_safetensors_and_json_and_needs_no_encoder_beside_it(quick, small_encoder, tmp_path):
    encoder = small_encoder()
    models.train(DOCUMENTS, [], SCIEVENTS, tmp_path, quick(encoder=encoder))
    shutil.rmtree(encoder)
    assert {path.suffix for path in tmp_path.iterdir()} == {".json", ".safetensors"}
    assert models.load_model(tmp_path).schema == SCIEVENTS


@pytest.mark.parametrize("name", ["model.json", "config.json", "tokenizer.json", "weights.safetensors"])
@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_text('{"a": 1')])
def test_a_damaged_model_is_refused_with_a_message(own_model, name, damage):
    damage(own_model / name)
    with pytest.raises(InputError, match=r"damaged|not a trained model"):
        models.load_model(own_model)


def test_weights_of_other_sizes_than_the_card_says_are_refused(own_model):
    card = own_model / "model.json"
    card.write_text(card.read_text().replace('"hidden": 32', '"hidden": 64'))
    with pytest.raises(InputError, match="its weights and settings do not fit together"):
        models.load_model(own_model)


def test_whoever_may_read_the_card_may_read_the_weights(small_model):
    assert len({path.stat().st_mode for path in small_model.iterdir()}) == 1


def test_what_the_model_cannot_judge_raises_no_doubt(model):
    document = Document.from_tokens("", [*PROPOSAL.tokens, *["and"] * 900], sentences=[])
    unjudged = (Argument("Content", (len(document.tokens) - 1,), "APP"), Argument("NewRole", (0,), "OG"))
    events = (
        Event("PRP", (1,), (*unjudged, Argument("Proposer", (0,), "NewNugget"))),
        Event("NewType", (2,)),
    )
    assert [a.confidence for a in model.rate(document, events)[0].arguments] == [None] * 3
    assert not [
        doubt
        for doubt in doubts(model, replace(document, events=events))
        if "unlikely" in doubt.message and (doubt.argument or doubt.event)
    ]


def test_windows_that_share_a_pass_read_as_they_do_alone(quick, tmp_path):
    models.train(DOCUMENTS, DOCUMENTS, SCIEVENTS, tmp_path, quick({"biattention": 4, "window": 64}))
    extractor = models.load_model(tmp_path, precision="float32").extractor
    text, windows = extractor.windows(Document.from_tokens("", PROPOSAL.tokens * 12, sentences=[]))
    assert len({window.stop - window.start for window in windows}) > 1
    for window, together in zip(windows, extractor.read(text, windows), strict=True):
        (alone,) = extractor.read(text, [window])
        torch.testing.assert_close(together, alone, atol=1e-4, rtol=1e-4)
