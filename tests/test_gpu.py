"""Both kinds of model on a CUDA GPU: `CUDA_VISIBLE_DEVICES=0 ./run test tests/test_gpu.py`."""

import gc
from contextlib import contextmanager

import pytest
import torch

from extraction import models
from extraction.errors import InputError
from extraction.events import MAX_TOKENS, SCIEVENTS, Document, validate
from extraction.exceeds.settings import PRESETS
from tests.exceeds.cast import DOCUMENTS, content
from tests.gcn import cast as detector
from tests.noise.language import needs_parser

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA GPU is visible")

GOLD = [content(document.events) for document in DOCUMENTS]


def train(folder, report=None, **fields):
    run = models.Run(**{"encoder": PRESETS["fast"].encoder, "steps": 160} | fields)
    return models.train(DOCUMENTS, DOCUMENTS, SCIEVENTS, folder, run, report)


def found(folder, **options):
    predicted = models.load_model(folder, **options).predict([document.text for document in DOCUMENTS])
    return [content(document.events) for document in predicted]


def confidences(events):
    return [item.confidence for event in events for item in (event, *event.arguments)]


def stop_at(step):
    def report(progress):
        if progress.step == step:
            raise KeyboardInterrupt

    return report


@contextmanager
def full_gpu():
    """This process may take no more than it holds."""
    gc.collect()
    torch.cuda.empty_cache()
    total = torch.cuda.get_device_properties().total_memory
    torch.cuda.set_per_process_memory_fraction((torch.cuda.memory_reserved() + 2**21) / total)
    try:
        yield pytest.raises(InputError, match="the GPU has too little free memory")
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    train(folder)
    return folder


def test_the_gpu_and_the_accurate_preset_are_the_defaults(trained):
    card = models.read_card(trained)
    assert (card.training["device"], card.preset) == ("cuda", "accurate")


@pytest.mark.parametrize(
    "options",
    [{}, {"precision": "bfloat16"}, {"precision": "float32"}, {"device": "cuda:0"}, {"device": "cpu"}],
)
def test_every_complex_form_is_learnt_and_predicted_on_either_device(trained, options):
    assert found(trained, **options) == GOLD


def test_int8_is_for_the_cpu(trained):
    assert found(trained, device="cpu", precision="int8") == GOLD
    with pytest.raises(InputError, match="only on a CPU"):
        found(trained, precision="int8")


@pytest.mark.parametrize("preset", ["fast", "accurate"])
def test_a_gpu_without_bfloat16_learns_in_float16(tmp_path, monkeypatch, preset):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: False)
    train(tmp_path, preset=preset)
    assert found(tmp_path) == GOLD


def test_both_devices_complete_and_rate_alike(trained):
    document = DOCUMENTS[0]
    gpu, cpu = (models.load_model(trained, device=d, precision="float32") for d in ("cuda", "cpu"))
    for ask in (
        lambda model: model.rate(document, document.events),
        lambda model: model.complete(document, (1,))[:1],
    ):
        assert confidences(ask(gpu)) == pytest.approx(confidences(ask(cpu)), abs=0.01)
    assert gpu.analyse(document).embedding == pytest.approx(cpu.analyse(document).embedding, abs=0.01)


def test_the_longest_document_is_read_to_its_end(trained):
    sentence = list(DOCUMENTS[0].tokens)
    document = Document.from_tokens("", sentence * (MAX_TOKENS // len(sentence)))
    events = models.load_model(trained).analyse(document, 0).events
    assert validate(events, SCIEVENTS, MAX_TOKENS) == []
    assert max(event.trigger[0] for event in events) > MAX_TOKENS - 500


@pytest.mark.parametrize(("first", "second"), [("cuda", "cuda"), ("cpu", "cuda"), ("cuda", "cpu")])
def test_a_stopped_run_is_resumed_on_either_device(tmp_path, first, second):
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path, stop_at(70), preset="fast", device=first)
    seen = []
    train(tmp_path, seen.append, preset="fast", device=second, resume=True)
    assert seen[0].step == 65
    assert found(tmp_path) == GOLD


def test_a_model_is_trained_further(trained, tmp_path):
    train(tmp_path, start_from=trained, steps=2)
    assert found(tmp_path) == GOLD


def test_a_full_gpu_is_named(trained, tmp_path):
    model = models.load_model(trained)
    with full_gpu() as refused, refused:
        model.predict([Document.from_tokens("", ["word"] * 500)])
    with full_gpu() as refused, refused:
        models.load_model(trained)
    with full_gpu() as refused, refused:
        train(tmp_path)


@needs_parser
def test_the_detector_is_resumed_and_predicts_on_either_device(tmp_path):
    folder = tmp_path / "detector"
    arguments = (detector.TRAIN, detector.DEV, SCIEVENTS, folder, detector.quick(folder, resume=True))
    with pytest.raises(KeyboardInterrupt):
        models.train(*arguments, stop_at(30))
    assert models.train(*arguments).training["device"] == "cuda"
    for device in ("cuda", "cpu"):
        predicted = models.load_model(folder, device=device).predict(detector.DEV)
        assert [detector.triggers(d.events) for d in predicted] == [
            detector.triggers(d.events) for d in detector.DEV
        ]
