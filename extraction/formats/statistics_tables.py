"""Statistics laid out as in the EXCEEDS paper (Lu et al.), beside the figures that it publishes."""

from collections.abc import Mapping

from extraction.events.statistics import FORMS, Statistics
from extraction.formats.tables import Cell, Table

_PUBLISHED_SIZES: list[list[Cell]] = [
    ["SciEvents", 2508, 16048, 439890, 24381, 18.042, 0.395, 3.120],
    ["ACE2005", 597, 18927, 305266, 5055, 60.389, 0.037, 1.179],
    ["RAMS", 3993, 44236, 1218622, 9124, 133.562, 0.040, 1.989],
    ["WIKIEVENTS", 246, 6132, 189718, 3951, 48.018, 0.057, 1.296],
    ["DICE", 200, 4539, 107130, 13128, 8.160, 0.386, 2.154],
]
_PUBLISHED_FORMS = {
    "inconsecutive": (2492, 0.031),
    "overlapped": (27229, 0.337),
    "reversed": (819, 0.010),
    "sub_event": (6250, 0.256),
}
_SIZE_COLUMNS = {
    "documents": "Documents",
    "sentences": "Sentences",
    "tokens": "Tokens",
    "events": "Events",
    "tokens_per_event": "Tokens per event",
    "nugget_proportion": "Nugget proportion",
    "argument_tokens": "Tokens per argument",
}
DISTRIBUTIONS = {
    "event_types": ("Event types", "Event type"),
    "roles": ("Argument roles", "Role"),
    "nugget_types": ("Nugget types", "Nugget type"),
    "trigger_lengths": ("Trigger lengths", "Tokens"),
    "argument_lengths": ("Argument lengths", "Tokens"),
}


def size_table(named: Mapping[str, Statistics], *, published: bool = True) -> Table:
    rows = [[name, *(getattr(each, column) for column in _SIZE_COLUMNS)] for name, each in named.items()]
    return Table(
        "Size and density", ["Dataset", *_SIZE_COLUMNS.values()], rows + _PUBLISHED_SIZES * published
    )


def statistics_tables(name: str, statistics: Statistics) -> dict[str, Table]:
    forms: list[list[Cell]] = [
        [FORMS[form][1], share.instances, share.proportion, *_PUBLISHED_FORMS.get(form, (None, None))]
        for form, share in statistics.forms.items()
    ]
    header = ["Form", "Instances", "Proportion", "SciEvents instances", "SciEvents proportion"]
    tables = {"size": size_table({name: statistics}), "forms": Table("Complex forms", header, forms)}
    for field, (title, column) in DISTRIBUTIONS.items():
        counts = getattr(statistics, field)
        total = sum(counts.values())
        rows = [[key, count, count / total] for key, count in counts.items()]
        tables[field] = Table(title, [column, "Instances", "Proportion"], rows)
    return tables
