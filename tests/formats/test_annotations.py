import csv
import json
from collections import Counter
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from extraction.errors import InputError
from extraction.events import SCIEVENTS, Argument, Document, Event, Schema, implicit_links, link_targets
from extraction.events.forms import is_inconsecutive
from extraction.formats.dataset import write_dataset
from extraction.formats.files import File
from extraction.formats.reading import read
from extraction.formats.scievents import document_from_record, document_record
from sciannot.demo.corpus import demo_documents

TEXT = "IL-2 blocks antitumor growth and spread.\nIt binds p53."
ENTITIES = "T1\tProtein 0 4\tIL-2\nT2\tCancer 16 21\ttumor\nT3\tProtein 50 53\tp53\nT7\tUnused 41 43\tIt\n"
EVENTS = (
    "T4\tBlock 5 11\tblocks\nT5\tGrowth 33 39;22 28\tspread growth\nT6\tBind 44 49\tbinds\n"
    "E1\tGrowth:T5 Theme:T2\nE2\tGrowth:T5 Theme:T3\nE3\tBlock:T4 Cause:T1 Theme:E2\n"
    "E4\tBind:T6 Theme:T1 Theme2:T3\nA1\tNegation E3\nR1\tNear Arg1:T1 Arg2:T3\n"
)


def save(folder, **files):
    for suffix, content in files.items():
        (folder / f"paper.{suffix}").write_bytes(content.encode())
    return read([folder])


def meaning(document):
    """The events in words, each link with the number of its target."""
    words = document.words
    return [
        (
            event.type,
            [words[i] for i in event.trigger],
            [
                (a.role, a.nugget_type, [words[i] for i in a.offsets], target)
                for a, target in zip(event.arguments, targets, strict=True)
            ],
        )
        for event, targets in zip(document.events, link_targets(document.events), strict=True)
    ]


def exported(format_, documents, folder, schema=SCIEVENTS):
    def create(name):
        (folder / name).parent.mkdir(exist_ok=True)
        return (folder / name).open("wb")

    return write_dataset(format_, {"train": documents, "dev": [], "test": []}, schema, create)


@pytest.mark.parametrize(
    "files",
    [
        {"txt": TEXT, "ann": ENTITIES + EVENTS},
        {"txt": TEXT, "a1": ENTITIES, "a2": EVENTS},
        {"txt": "\ufeff" + TEXT.replace("\n", "\r\n"), "ann": (EVENTS + ENTITIES).replace("\n", "\r\n")},
    ],
)
def test_brat_keeps_fragments_in_order_cuts_tokens_and_counts_what_it_cannot_hold(tmp_path, files):
    reading = save(tmp_path, **files)
    [document] = reading.documents()
    il2 = ["IL", "-", "2"]
    assert meaning(document) == [
        ("Growth", ["spread", "growth"], [("Theme", "Cancer", ["tumor"], None)]),
        ("Growth", ["spread", "growth"], [("Theme", "Protein", ["p53"], None)]),
        (
            "Block",
            ["blocks"],
            [("Cause", "Protein", il2, None), ("Theme", "E-Growth", ["spread", "growth"], 1)],
        ),
        ("Bind", ["binds"], [("Theme", "Protein", il2, None), ("Theme", "Protein", ["p53"], None)]),
    ]
    assert reading.report.dropped() == {"attributes": 1, "relations": 1, "entities that fill no role": 1}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"txt": "A " + TEXT, "ann": ENTITIES}, "paper.ann line 1: the offsets give “A IL”, not “IL-2”"),
        ({"txt": TEXT[:20], "ann": ENTITIES}, "paper.ann line 2: the offsets are outside the text"),
        ({"txt": TEXT, "a2": EVENTS}, "paper.a2 line 4: T2 is not defined"),
        ({"txt": TEXT, "ann": "what is this"}, "paper.ann line 1: not a line of brat standoff"),
    ],
)
def test_brat_faults_name_the_line(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        save(tmp_path, **files).documents()


def test_textee_takes_the_window_id_and_entity_types(tmp_path):
    record = {
        "doc_id": "d",
        "wnd_id": "d-1",
        "tokens": ["Ann", "left", "New", "York"],
        "entity_mentions": [{"id": "a", "start": 2, "end": 4, "entity_type": "LOC"}],
        "relation_mentions": [{}, {}],
        "event_mentions": [
            {
                "event_type": "Move",
                "trigger": {"start": 1, "end": 2},
                "arguments": [{"entity_id": "a", "role": "From"}],
            }
        ],
    }
    reading = save(tmp_path, json=json.dumps(record))
    [document] = reading.documents()
    assert (document.doc_id, document.events) == (
        "d-1",
        (Event("Move", (1,), (Argument("From", (2, 3), "LOC"),)),),
    )
    assert reading.report.dropped() == {"relation mentions": 2}
    record["event_mentions"][0]["trigger"]["end"] = 9
    with pytest.raises(InputError, match=r"line 1: event 1 \(Move\): the trigger runs from 1 to 9"):
        save(tmp_path, json=json.dumps(record)).documents()


def test_scievents_keeps_unknown_keys_and_refuses_offsets_outside_the_text():
    record = document_record(demo_documents()[0])
    event = record["events"][0]
    record["split_hint"], event["note"], event["trigger"]["head"] = 1, "odd", 0
    event["arguments"][0] |= {"text": "as written", "score": [1]}
    assert document_record(document_from_record(record)) == record
    for offsets in ([9999], [-1], []):
        event["arguments"][0]["offsets"] = offsets
        with pytest.raises(
            InputError, match=rf"event 1 \({event['event_type']}\): \w+ has (offset|no offsets)"
        ):
            document_from_record(record)


def labelled(offset=1, **written):
    trigger = {"offsets": [offset], **written}
    return {"abstract": "We propose Lexhold.", "events": [{"event_type": "PRP", "trigger": trigger}]}


@pytest.mark.parametrize("written", [{"text": "Propose "}, {"tokens": ["pro", "pose"]}])
def test_offsets_must_give_the_words_written_beside_them(written):
    assert document_from_record(labelled(1, **written)).events[0].trigger == (1,)
    with pytest.raises(InputError, match="the offsets of the trigger give “lexhold”, not"):
        document_from_record(labelled(2, **written))


def test_a_record_with_events_has_its_fields_found_by_name(tmp_path):
    record = {
        "id": 7,
        "Title": "T",
        "Abstract": "We propose it.",
        "year": "2020",
        "events": labelled()["events"],
    }
    [document] = save(tmp_path, json=json.dumps(record)).documents()
    assert (document.doc_id, document.title, document.text, document.year) == (
        "7",
        "T",
        "We propose it.",
        2020,
    )


@pytest.mark.parametrize(
    ("names", "annotated", "splits"),
    [
        (["test.json"], False, [None]),
        (["test/a.json", "other/dev.json"], False, [None, None]),
        (["c/test/a.json", "c/train.json"], False, ["test", "train"]),
        (["scievents_test.json"], True, ["test"]),
        (["CG_training_data/a.json", "ace.dev.oneie.json"], True, ["train", "dev"]),
        (["latest.json", "train+test.json", "test_corpus/all.json"], True, [None] * 3),
    ],
)
def test_a_name_gives_a_split_to_annotations_or_beside_another_split(names, annotated, splits):
    content = json.dumps(labelled() if annotated else {"abstract": "We test."}).encode()
    assert [record.split for record in read([File.of_bytes(name, content) for name in names])] == splits


def test_an_id_never_holds_the_name_of_a_folder():
    files = [File.of_bytes(f"{person}/a.txt", b"We test.") for person in ("alice", "bob")]
    assert [document.doc_id for document in read(files).documents()] == ["a", "a~2"]


WORDS = "We  prune 𝑥 naïve\r\nheads , and = so gain 5 % more speed ."
nuggets = st.lists(st.integers(0, 13), min_size=1, max_size=3, unique=True).map(tuple)


@st.composite
def annotations(draw):
    heads = draw(st.lists(st.tuples(st.sampled_from("AB"), nuggets | st.just((1,))), min_size=1, max_size=5))
    roles = st.sampled_from(["Theme", "Arg1", "Arg2"])
    plain = st.builds(Argument, roles, nuggets, st.sampled_from([None, "Thing"]))
    links = [
        roles.map(partial(Argument, offsets=trigger, nugget_type=f"E-{code}", event_id=f"x{number}"))
        for number, (code, trigger) in enumerate(heads)
    ]
    arguments = st.lists(plain | st.one_of(links), max_size=4).map(tuple)
    events = [Event(code, trigger, draw(arguments), f"x{n}") for n, (code, trigger) in enumerate(heads)]
    return Document.from_text("a/b: c.d", WORDS, [WORDS], events=implicit_links(events))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(annotations())
@pytest.mark.parametrize("format_", ["scievents", "brat"])
def test_any_annotation_comes_back_from_scievents_and_brat(tmp_path_factory, format_, document):
    folder = tmp_path_factory.mktemp("export")
    exported(format_, [document], folder, Schema.from_events(document.events))
    [back] = read([folder])
    assert (back.split, back.document.doc_id, back.document.text) == ("train", document.doc_id, WORDS)
    assert back.document.events == document.events


def test_textee_comes_back_less_what_it_reported(tmp_path):
    documents, expected, lost = demo_documents(), [], Counter()
    for document in documents:
        kept = [event for event in document.events if not is_inconsecutive(event.trigger)]
        flat = [
            replace(e, arguments=tuple(a for a in e.arguments if not is_inconsecutive(a.offsets)))
            for e in kept
        ]
        lost["events with an inconsecutive or reversed trigger"] += len(document.events) - len(kept)
        lost["inconsecutive or reversed arguments"] += sum(len(e.arguments) for e in kept) - sum(
            len(e.arguments) for e in flat
        )
        expected.append((document.doc_id, document.tokens, document.sentence_starts, tuple(flat)))
    reported = exported("textee", [replace(document, extra={}) for document in documents], tmp_path)
    assert reported == +lost != {}
    assert [
        (d.doc_id, d.tokens, d.sentence_starts, d.events) for d in read([tmp_path]).documents()
    ] == expected


def test_the_csv_has_a_row_for_each_argument_and_no_formula(tmp_path):
    events = (
        Event("PRP", (4,), (Argument("Content", (0, 1, 2, 3), "APP"), Argument("Target", (6, 5), "E-PUR"))),
        Event("PUR", (6, 5)),
    )
    titles = ["=1+1", "+a", "-a", "@a", "\ta", "\ra"]
    documents = [Document.from_text("d", "=IL-6 helps to see", [], events=events, title=t) for t in titles]
    exported("csv", documents, tmp_path)
    with (tmp_path / "arguments.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(r["event"], r["trigger"], r["role"], r["argument"], r["sub_event"]) for r in rows[:3]] == [
        ("1", "helps", "Content", "'=IL-6", ""),
        ("1", "helps", "Target", "see to", "2"),
        ("2", "see to", "", "", ""),
    ]
    assert [row["title"] for row in rows[::3]] == [f"'{title}" for title in titles]


@pytest.mark.parametrize("abstract", [{}, {"abstract": ""}, {"abstract": None}])
def test_tokens_without_an_abstract_are_the_text(tmp_path, abstract):
    (tmp_path / "a.json").write_text(json.dumps([{"document": ["two", "words"], "events": [], **abstract}]))
    assert [document.text for document in read([tmp_path / "a.json"]).documents()] == ["two words"]
