"""E, the unit of the models' speed: a bare float32 pass of roberta-base over an ACL abstract of 175 tokens."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModel, AutoTokenizer

from extraction.events import Document
from extraction.formats.reading import read

ROBERTA = "FacebookAI/roberta-base"
ABSTRACTS = 8


def acl_abstracts(shared: Path) -> list[Document]:
    documents = read([shared / "data" / "acl-anthology" / "P19.xml"]).documents()
    return sorted(documents, key=lambda document: abs(len(document.tokens) - 175))[:ABSTRACTS]


def load_yardstick() -> Callable[[Document], float]:
    tokenizer, encoder = AutoTokenizer.from_pretrained(ROBERTA), AutoModel.from_pretrained(ROBERTA).eval()

    @torch.inference_mode()
    def seconds(document: Document) -> float:
        return timed(partial(encoder, **tokenizer(document.text, return_tensors="pt")))

    return seconds


def timed(call: Callable[[], Any]) -> float:
    started = time.perf_counter()
    call()
    return time.perf_counter() - started
