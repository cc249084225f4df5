"""One small abstract and its annotation, as the API takes it."""

import copy

from msgspec.structs import replace

from extraction.events import Document
from extraction.formats.scievents import events_from_records

#       0  1       2     3  4      5     6      7 8   9           10        11 12  13   14
TEXT = "We propose Tango to reduce label noise . It outperforms baselines on two news corpora"


def event(event_type, trigger, *arguments):
    """Each argument is (role, nugget type, offsets)."""
    return {
        "event_type": event_type,
        "trigger": {"offsets": trigger},
        "arguments": [{"argument_type": r, "nugget_type": t, "offsets": o} for r, t, o in arguments],
    }


EVENTS = [
    event("PRP", [1], ("Proposer", "OG", [0]), ("Content", "APP", [2]), ("Target", "E-PUR", [4])),
    event("PUR", [4], ("Aim", "WEA", [5, 6])),
    event("CMP", [9], ("Arg1", "APP", [2]), ("Arg2", "APP", [10]), ("Dataset", "DST", [12, 13, 14])),
]


def damaged(count):
    """EVENTS with up to four separate mistakes."""
    events = copy.deepcopy(EVENTS)
    mistakes = [
        lambda: events[0]["arguments"][1].update(nugget_type="MOD"),
        lambda: events[1]["arguments"][0].update(offsets=[6]),
        lambda: events[2]["arguments"].pop(),
        lambda: events[2]["trigger"].update(offsets=[9, 10]),
    ]
    for mistake in mistakes[:count]:
        mistake()
    return events


def plain(doc_id):
    return Document.from_text(doc_id, TEXT, [TEXT], title=f"Title of {doc_id}")


def labelled(doc_id):
    document = plain(doc_id)
    return replace(document, events=events_from_records(EVENTS, document.tokens))


def queue(team, count, **fields):
    first = team.project.documents.count()
    return team.add([plain(f"doc-{number}") for number in range(first, first + count)], **fields)


def gold(team, count):
    first = team.project.documents.count()
    return team.add([labelled(f"gold-{number}") for number in range(first, first + count)], gold=True)


def bare(records):
    """Events as the API or a file gives them, cut down to the form of EVENTS."""
    return [
        event(
            record["event_type"],
            record["trigger"]["offsets"],
            *((a["argument_type"], a.get("nugget_type"), a["offsets"]) for a in record["arguments"]),
        )
        for record in records
    ]


def history(team, document):
    return team.director.get(f"documents/{document.pk}/")


def accepted(team, document):
    (revision,) = (revision for revision in history(team, document)["revisions"] if revision["accepted"])
    return bare(revision["events"])


def cases(team, **query):
    return team.director.get("cases/", **query)["results"]


def inspect(team, events=EVENTS, **body):
    return team.inspector.submit(team.inspector.take("inspect"), events, **body)
