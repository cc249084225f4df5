"""How many actions the simulated annotator of assist_annotator.js needs, with and without a model."""

import json
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from benchmarks.corpus import Corpus
from benchmarks.figures import Figures
from extraction.assistance.display import LOWEST, Thresholds, cases_of, least_effort, shown
from extraction.events import Document, Event, Schema, align, diff, explicit_links, implicit_links
from extraction.formats.scievents import EventRecord, argument_record, event_records
from extraction.models import Model, load_model


def report_actions(
    corpus: Corpus, sizes: Sequence[int], figures: Figures, target: float | None = None
) -> None:
    """The actions on test with each size's model, as a share of those without. Thresholds come from dev."""
    for size in sizes:
        model, known = load_model(corpus.folder(size), threads=1), corpus.train[:size]
        thresholds = least_effort(cases_of(model, corpus.dev), corpus.schema)
        unaided = actions(corpus.test, corpus.schema, known)
        aided = actions(corpus.test, corpus.schema, known, model, thresholds)
        # The editor refuses a few annotations of these corpora, such as an event that is its own sub-event.
        pairs = [(one, other) for one, other in zip(unaided, aided, strict=True) if one is not None]
        if any(other is None for _, other in pairs):
            figures.unmeasured(f"{size} training documents", "the annotator got stuck with suggestions")
            continue
        without, helped = (sum(filter(None, side)) for side in zip(*pairs, strict=True))
        name = f"{size} training documents: {helped:,} actions for {without:,}, on {len(pairs)} documents"
        if target:
            figures.at_most(name, 100 * helped / without, target, "%")
        else:
            figures.note(name, 100 * helped / without, "%")


def actions(
    documents: Sequence[Document],
    schema: Schema,
    known: Sequence[Document],
    model: Model | None = None,
    thresholds: Thresholds | None = None,
) -> list[int | None]:
    """For each document the count, or None if the annotator did not arrive at exactly its events.

    A `model` gives completions, and with `thresholds` suggestions too. The editor preselects the nugget types
    that are commonest in the `known` documents.
    """
    script = Path(__file__).with_name("assist_annotator.js")
    with subprocess.Popen(["node", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as node:

        def exchange(message: Any) -> Any:
            assert node.stdin and node.stdout
            print(json.dumps(message), file=node.stdin, flush=True)
            return json.loads(node.stdout.readline())

        def count(document: Document, described: dict[str, Any]) -> int | None:
            found = model.analyse(document, LOWEST).events if model and thresholds else ()
            task = _task(
                document, shown(found, thresholds) if thresholds else (), completions=model is not None
            )
            reply = exchange({"schema": described, **task})
            while model and "trigger" in reply:
                guesses = model.complete(document, tuple(reply["trigger"]), _events(reply["events"]))
                reply = exchange(_completion(guesses, document))
            arrived = not (reply["work"]["parked"] or diff(_events(reply["work"]["events"]), document.events))
            return reply["actions"] if arrived else None

        described = _described(schema, known)
        return [count(document, described) for document in documents]


def _events(records: list[Any]) -> list[Event]:
    return [record.event() for record in msgspec.convert(records, list[EventRecord])]


def _task(document: Document, suggested: Sequence[Event], *, completions: bool) -> dict[str, Any]:
    gold = explicit_links(implicit_links(document.events), "g")
    text = {"words": document.words, "gaps": document.gaps, "sentence_starts": document.sentence_starts}
    empty: dict[str, Any] = {
        name: []
        for name in ["events", "parked", "rejected", "completed", "comments", "minor", "disputes", "raised"]
    }
    return {
        "gold": event_records(gold, document.tokens),
        "ids": {gold[new].id: suggested[old].id for old, new in align(suggested, gold).items()},
        "assignment": empty
        | {"task": "annotate", "actions": ["save"], "document": text, "completions": completions}
        | {"suggestions": event_records(suggested, document.tokens)},
    }


def _completion(guesses: Sequence[Event], document: Document) -> dict[str, Any]:
    return {
        "event_types": [{"type": guess.type, "confidence": guess.confidence} for guess in guesses],
        "arguments": {g.type: [argument_record(a, document.tokens) for a in g.arguments] for g in guesses},
    }


def _described(schema: Schema, known: Sequence[Document]) -> dict[str, Any]:
    used = Counter((e.type, a.role, a.nugget_type) for d in known for e in d.events for a in e.arguments)

    def roles(code: str) -> Iterator[dict[str, Any]]:
        for role, fillers in schema.event_types[code].items():
            yield {"name": role, "fillers": sorted(fillers, key=lambda filler: -used[code, role, filler])}

    plain = {"environment": "", "key": "", "template": ""}
    return {
        "environments": [],
        "nugget_types": [{"code": code, "name": code} for code in schema.nugget_types],
        "event_types": [{"code": c, "name": c, "roles": list(roles(c)), **plain} for c in schema.event_types],
    }
