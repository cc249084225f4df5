import pytest
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from extraction import models
from extraction.events import SCIEVENTS
from tests.exceeds.cast import DOCUMENTS, ENCODER

SMALL = {"hidden": 32, "channels": 16, "biaffine": 4}


@pytest.fixture(scope="package", autouse=True)
def one_thread():
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


@pytest.fixture(scope="package")
def trained(one_thread, tmp_path_factory):
    """The folder of a real model that has learnt the cast by heart."""
    folder = tmp_path_factory.mktemp("trained")
    models.train(DOCUMENTS, DOCUMENTS, SCIEVENTS, folder, models.Run(steps=120))
    return folder


@pytest.fixture(scope="package")
def model(trained):
    return models.load_model(trained)


@pytest.fixture(scope="package")
def small_encoder(tmp_path_factory):
    """Makes the folder of an untrained encoder of any architecture, which is quick to run."""
    tokenizer = AutoTokenizer.from_pretrained(ENCODER)

    def make(architecture="bert", **sizes):
        folder = tmp_path_factory.mktemp(architecture)
        common = {
            "hidden_size": 16,
            "num_hidden_layers": 1,
            "num_attention_heads": 2,
            "intermediate_size": 32,
        }
        config = AutoConfig.for_model(
            architecture, vocab_size=len(tokenizer), pad_token_id=0, **common | sizes
        )
        AutoModel.from_config(config).save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        return str(folder)

    return make


@pytest.fixture(scope="package")
def quick(small_encoder):
    """Makes a run that takes a moment."""
    encoder = small_encoder()

    def make(settings=None, **fields):
        return models.Run(**{"encoder": encoder, "steps": 12} | fields, settings=SMALL | (settings or {}))

    return make
