"""Four short abstracts that hold every complex form."""

from extraction.events import Argument, Document, Event


def abstract(name, text, *events):
    return Document.from_text(name, text, [text], events=events)


DOCUMENTS = [
    abstract(
        "sub-event",
        "We propose a sparse parser to handle long documents.",
        Event(
            "PRP",
            (1,),
            (
                Argument("Proposer", (0,), "OG"),
                Argument("Content", (3, 4), "APP"),
                Argument("Target", (6,), "E-PUR"),
            ),
        ),
        Event("PUR", (6,), (Argument("Aim", (7, 8), "TAK"),)),
    ),
    abstract(
        "inconsecutive-and-overlapping",
        "We study lexical and syntactic features.",
        Event(
            "WKS",
            (1,),
            (
                Argument("Researcher", (0,), "OG"),
                Argument("Content", (2, 5), "FEA"),
                Argument("Content", (4, 5), "FEA"),
            ),
        ),
    ),
    abstract(
        "reversed",
        "Machine translation (MT) matters. We introduce robust MT.",
        Event("PRP", (8,), (Argument("Proposer", (7,), "OG"), Argument("Content", (9, 0, 1), "APP"))),
    ),
    abstract(
        "inconsecutive-trigger",
        "They put the new corpus forward.",
        Event("PRP", (1, 5), (Argument("Content", (3, 4), "DST"),)),
    ),
]


def content(events):
    """An annotation without its order, ids and confidences."""
    return {
        (e.type, e.trigger, frozenset((a.role, a.offsets, a.nugget_type) for a in e.arguments))
        for e in events
    }
