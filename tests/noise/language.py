"""Marks for the tests that need language data. `.ci/language-data` installs it."""

import os
from importlib.util import find_spec

import pytest
from huggingface_hub import try_to_load_from_cache

from extraction.errors import Missing
from extraction.noise.parser import PARSER
from extraction.noise.wordnet import find_wordnet
from extraction.robustness.perplexity import GPT2


def _has_wordnet():
    try:
        return bool(find_wordnet())
    except Missing:
        return False


def _needs(what, present):
    return pytest.mark.skipif(not present, reason=f"{what} is absent: run .ci/language-data")


needs_parser = _needs("spaCy's parser", os.environ.get("SCIANNOT_SPACY_MODEL") or find_spec(PARSER))
needs_wordnet = _needs("WordNet", _has_wordnet())
needs_gpt2 = _needs(
    "GPT-2",
    os.environ.get("SCIANNOT_GPT2") or isinstance(try_to_load_from_cache(GPT2, "model.safetensors"), str),
)
