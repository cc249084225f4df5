import random
from collections import Counter, defaultdict

import pytest
from msgspec.structs import replace

from extraction.events import SCIEVENTS, Argument, Document, Event
from extraction.events.renames import Renames
from extraction.formats.scievents import event_records
from sciannot.datasets import consistency, multiset, selection
from sciannot.datasets.importing import store_documents
from sciannot.schemas.versions import new_version
from tests.datasets.helpers import PARSER, PLAIN, TAGGER, paper, states
from tests.team import Team


@pytest.fixture
def filled(team, monkeypatch):
    monkeypatch.setattr(selection, "_BATCH", 2)
    store_documents(Team("other").project, [PARSER, TAGGER, PLAIN])
    store_documents(team.project, [PARSER, TAGGER, PLAIN], split="train")
    return team


def found(team, **query):
    return [f"{hit['doc_id']}: {hit['words']}" for hit in team.director.get("search/", **query)["hits"]]


def test_full_text_finds_words_as_typed(filled):
    for words, hits in {
        "IL-6": ["parser: IL-6"],
        "IL\u20116": ["parser: IL-6"],
        "Müller's": ["tagger: Müller’s"],
        "c++": ["parser: C++"],
        "c#": [],
        "MÜLLER": ["tagger: Müller"],
        "parser logs": ["parser: parser"],
        '"a new parser"': ["parser: a new parser", "plain: a new parser"],
        '"parser new"': [],
        "tumor": [],
        "antitum*": ["plain: antitumor"],
        '"title of tagger"': ["tagger: We"],
        'NEAR( "x OR ^ * % _ \\': [],
    }.items():
        assert found(filled, q=words) == hits, words


def test_structure_is_matched_within_one_event(filled):
    for query, hits in [
        ({"event_type": "PRP"}, ["parser: propose", "tagger: present"]),
        ({"trigger": "Propose"}, ["parser: propose", "tagger: propose"]),
        ({"trigger": '"propose"', "whole": True}, ["parser: propose", "tagger: propose"]),
        ({"trigger": "pr*", "year": 2021}, ["tagger: present", "tagger: propose"]),
        ({"argument": "parser"}, ["parser: a new parser", "tagger: parser … Müller"]),
        ({"argument": "parser", "whole": True}, []),
        ({"argument": "il-6"}, ["parser: IL-6 … logs"]),
        ({"trigger": "present", "argument": "parser"}, []),
        ({"trigger": "present", "role": "Content"}, ["tagger: a tagger"]),
        ({"role": "Proposer", "argument": "parser"}, []),
        ({"nugget_type": "E-PUR"}, ["parser: find"]),
        ({"form": "reversed"}, ["tagger: parser … Müller"]),
        ({"form": "sub_event", "q": "logs"}, ["parser: find"]),
        ({"argument": "we", "whole": True, "event_type": "WKS"}, ["tagger: We"]),
        ({"state": "queued"}, ["plain: We"]),
        ({"event_type": "PRP", "split": "dev"}, []),
    ]:
        assert found(filled, **query) == hits, query


def test_a_hit_has_its_context_and_opens_its_event(filled):
    [hit] = filled.director.get("search/", event_type="PUR")["hits"]
    assert (hit["before"], hit["after"]) == ("We propose a new parser to ", " IL-6 in C++ logs.")
    assert hit["url"].endswith("#event-2")
    assert 'id="event-2"' in filled.director.browser().get(hit["url"]).text


def test_pages_hold_every_hit_once(team):
    store_documents(team.project, [replace(TAGGER, doc_id=f"t{n:02}") for n in range(20)])
    pages = [found(team, argument="we", page=page) for page in (1, 2, 3)]
    assert [len(page) for page in pages] == [25, 15, 0]
    assert pages[0] + pages[1] == [f"t{n // 2:02}: We" for n in range(40)]


def test_the_index_follows_renames(filled):
    project = filled.project
    renames = Renames({"PUR": "WKS"}, {"PRP": {"Content": "Target"}}, {"APP": "MOD"})
    project.schema = new_version(SCIEVENTS, None, project.schema, renames)
    project.save()
    assert filled.director.get("statistics/")["event_types"] == {"PRP": 2, "WKS": 2}
    assert found(filled, role="Target", nugget_type="MOD") == ["parser: a new parser", "tagger: a tagger"]
    assert found(filled, nugget_type="E-WKS") == ["parser: find"]


def test_blind_work_is_not_found_even_by_a_director(team):
    team.configure(double_share=100)
    both = team.person("both", "director", "annotator")
    store_documents(team.project, [replace(PARSER, events=())])
    team.annotator.submit(team.annotator.take(), event_records(PARSER.events, PARSER.tokens))
    both.take()
    assert both.get("search/", event_type="PRP")["total"] == 0
    assert both.get("statistics/", state="any")["events"] == 0


def test_consistency_lists_each_variant_and_sends_its_documents_back(filled):
    third = paper("third", "They PROPOSE a tagger.\n  PRP PROPOSE | Proposer OG They | Target TAK a tagger")
    store_documents(filled.project, [third])
    report = filled.director.get("consistency/")
    assert report["totals"] == {"event_type": 1, "nugget_type": 1, "role": 1}
    listed = {
        level: (
            phrase["words"],
            phrase["event_type"],
            [(v["label"], v["mentions"]) for v in phrase["variants"]],
        )
        for level, [phrase] in report["phrases"].items()
    }
    assert listed == {
        "event_type": ("propose", None, [("PRP", 2), ("WKS", 1)]),
        "nugget_type": ("a tagger", None, [("APP", 1), ("TAK", 1)]),
        "role": ("a tagger", "PRP", [("Content", 1), ("Target", 1)]),
    }
    odd = report["phrases"]["event_type"][0]["variants"][1]["search"]
    assert filled.director.post("search/reopen/", **odd, note="Propose is PRP.") == {
        "documents": 1,
        "gold": 0,
    }
    assert states(filled) == {
        "parser": "accepted",
        "tagger": "queued",
        "plain": "queued",
        "third": "accepted",
    }
    assignment = filled.annotator.take()
    assert (assignment["document"]["doc_id"], len(assignment["events"])) == ("tagger", 2)
    assert "Propose is PRP." in assignment["notice"]
    assert filled.director.get("consistency/")["totals"]["event_type"] == 0
    assert "every document" in filled.director.refused("POST", "search/reopen/", note="All.")


def test_gold_is_not_sent_back_for_repair(team):
    store_documents(team.project, [PARSER], arrival="gold")
    store_documents(team.project, [TAGGER])
    assert team.director.post("search/reopen/", event_type="PRP", note="Again.") == {
        "documents": 1,
        "gold": 1,
    }
    assert "Only gold" in team.director.refused("POST", "search/reopen/", event_type="PRP", note="Again.")
    assert list(team.project.documents.filter(gold=True).values_list("doc_id", "state")) == [
        ("parser", "accepted")
    ]


def test_examples_come_from_accepted_work_but_not_gold_twins_or_unfinished_work(team):
    def examples(**query):
        answer = team.annotator.get(f"/api/assignments/{assignment['id']}/examples/", **query)
        return [
            (each["doc_id"], each["event_type"], each["role"], each["words"]) for each in answer["examples"]
        ]

    def variant(doc_id):
        return replace(PARSER, doc_id=doc_id, text=f"{PARSER.text} {doc_id}")

    store_documents(team.project, [PLAIN, replace(variant("submitted"), events=())])
    assignment = team.annotator.take()
    team.second.submit(team.second.take(), event_records(PARSER.events, PARSER.tokens))
    store_documents(team.project, [PARSER, TAGGER, replace(PLAIN, doc_id="twin", events=TAGGER.events)])
    store_documents(team.project, [variant("gold")], arrival="gold")
    store_documents(team.project, [replace(variant("gold"), doc_id="twin of gold")])
    store_documents(team.project, [variant("training")], arrival="training", split="train")
    assert examples(offsets="1") == [("tagger", "WKS", None, "propose"), ("parser", "PRP", None, "propose")]
    assert examples(offsets="2,3,4") == [("parser", "PRP", "Content", "a new parser")]
    assert examples(event_type="PUR", role="Aim") == [("parser", "PUR", "Aim", "IL-6 … logs")]
    assert examples(event_type="CMP") == []
    for offsets in ("99", "-1", "a,b"):
        path = f"/api/assignments/{assignment['id']}/examples/"
        assert "from 0 to 9" in team.annotator.refused("GET", path, offsets=offsets)


@pytest.mark.parametrize("seed", range(3))
def test_consistency_equals_a_plain_count_however_it_is_cut_up(team, monkeypatch, seed):
    monkeypatch.setattr(selection, "_BATCH", 7)
    monkeypatch.setattr(multiset, "_AT_ONCE", 20)
    monkeypatch.setattr(consistency, "SHOWN", 5)
    draw, seen = random.Random(seed), defaultdict(Counter)
    documents = []
    for number in range(40):
        words, events = [f"w{draw.randrange(25)}" for _ in range(4)], []
        for place in (0, 2):
            code, role, kind = map(draw.choice, (["PRP", "WKS"], ["Content", "Target"], ["APP", "TAK"]))
            events.append(Event(code, (place,), (Argument(role, (place + 1,), kind),)))
            seen["event_type", words[place], None][code] += 1
            seen["nugget_type", words[place + 1], None][kind] += 1
            seen["role", words[place + 1], code][role] += 1
        documents.append(Document.from_tokens(f"d{number}", words, sentences=[], events=tuple(events)))
    store_documents(team.project, documents)

    def minority(counts):
        return counts.total() - max(counts.values())

    report = team.director.get("consistency/")
    for level, phrases in report["phrases"].items():
        disputed = [minority(counts) for key, counts in seen.items() if key[0] == level and len(counts) > 1]
        assert report["totals"][level] == len(disputed)
        expected = [seen[level, phrase["words"], phrase["event_type"]] for phrase in phrases]
        assert [{v["label"]: v["mentions"] for v in phrase["variants"]} for phrase in phrases] == expected
        assert list(map(minority, expected)) == sorted(disputed, reverse=True)[:5]
