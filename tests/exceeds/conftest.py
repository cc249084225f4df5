import shutil
from string import ascii_lowercase

import pytest
from transformers import AutoConfig, AutoModel, BertTokenizer

from extraction import models
from extraction.events import SCIEVENTS
from tests.exceeds.cast import DOCUMENTS

SMALL = {"hidden": 32, "channels": 16, "biaffine": 4}


@pytest.fixture(scope="session")
def small_encoder(tmp_path_factory):
    """Makes the folder of an untrained encoder of any architecture, which is quick to run."""
    words = sorted({"word", *ascii_lowercase, *(token for d in DOCUMENTS for token in d.tokens)})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *(f"##{c}" for c in ascii_lowercase)]
    tokenizer = BertTokenizer({piece: row for row, piece in enumerate(pieces)}, model_max_length=512)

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


@pytest.fixture(scope="session")
def quick(small_encoder):
    """Makes a run that takes a moment."""
    encoder = small_encoder()

    def make(settings=None, **fields):
        return models.Run(
            **{"encoder": encoder, "steps": 2, "threads": 1} | fields, settings=SMALL | (settings or {})
        )

    return make


@pytest.fixture(scope="session")
def small_model(quick, tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    models.train(DOCUMENTS, DOCUMENTS, SCIEVENTS, folder, quick())
    return folder


@pytest.fixture
def own_model(small_model, tmp_path):
    """A copy of that, to alter."""
    return shutil.copytree(small_model, tmp_path / "own")
