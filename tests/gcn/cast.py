"""A detector that learns the regular corpus in a moment."""

from extraction import models
from extraction.events import SCIEVENTS
from tests.assist.cast import abstracts

TRAIN, DEV = abstracts(12), abstracts(4, start=24)
SMALL = {"word": 16, "entity": 4, "edge": 4, "lstm": 12, "node": 32, "rate": 0.01, "batch": 6}


def quick(folder, settings=None, **fields):
    vectors = folder.with_name("vectors.txt")
    vectors.write_text("3 2\nwe 0.5 1\npropose -1 0.25\nevaluate 1 -1\n")
    changes = SMALL | {"vectors": str(vectors)} | (settings or {})
    return models.Run(**{"kind": "a-mdl-eegcn", "epochs": 14, "threads": 1} | fields, settings=changes)


def trained(tmp_path_factory):
    """Trained once in a run of the tests."""
    folder = tmp_path_factory.getbasetemp() / "detector"
    if not folder.exists():
        models.train(TRAIN, DEV, SCIEVENTS, folder, quick(folder))
    return folder


def triggers(events):
    return [(event.type, event.trigger) for event in events]
