"""The same phrase, labelled in different ways."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict, replace

from extraction.events import LINK_PREFIX
from extraction.events.statistics import Label
from sciannot.accounts.models import User
from sciannot.corpus.models import Document
from sciannot.datasets.index import labels_by_id
from sciannot.datasets.models import Entry
from sciannot.datasets.search import Query
from sciannot.datasets.selection import Filters, Mentions, Numbers, by_label, columns, entries
from sciannot.projects.models import Project
from sciannot.workflow.visibility import blind_documents

SHOWN = 30
_VALUE_BITS = 14
_VALUE_MASK = 2**_VALUE_BITS - 1


class _Level(NamedTuple):
    """`value` gives the name that should be the same wherever the words and `scope` are, if there is one."""

    words: str
    value: Callable[[Label], str | None]
    scope: Callable[[Label], str | None]


_LEVELS = {
    "event_type": _Level("trigger", lambda label: None if label[1] else label[0], lambda label: None),
    "nugget_type": _Level(
        "argument",
        lambda label: None if (label[2] or "").startswith(LINK_PREFIX) else label[2],
        lambda label: None,
    ),
    "role": _Level("argument", lambda label: label[1], lambda label: label[0]),
}


class Variant(Struct):
    label: str
    mentions: int
    search: Query


class Inconsistency(Struct):
    words: str
    # Roles are compared only within one event type.
    event_type: str | None
    variants: list[Variant]


class Consistency(Struct):
    """At each level: how many phrases have several labels, and those with most mentions in the minority."""

    totals: dict[str, int]
    phrases: dict[str, list[Inconsistency]]


def consistency(project: Project, user: User, filters: Filters) -> Consistency:
    chosen = entries(project, filters, Document.State.ACCEPTED).exclude(pk__in=blind_documents(project, user))
    parts = [np.empty((4, 0), np.int64)]
    for batch in columns(chosen, "pk", "kinds", "phrases"):
        mentions = Mentions(*batch)
        hashes = np.fromiter(map(hash, mentions.phrases.split(b"\n")[1:-1]), np.int64)
        parts.append(np.stack([hashes, mentions.kinds, mentions.documents, mentions.numbers]))
    hashes, kinds, documents, numbers = np.concatenate(parts, axis=1)
    parts.clear()
    labels = labels_by_id(project)
    base = Query(**asdict(filters), whole=True)
    base.state = filters.state or Document.State.ACCEPTED.value
    report = Consistency({}, {})
    for name, level in _LEVELS.items():
        report.totals[name], groups = _disputed(hashes, kinds, labels, level)
        lines = Entry.objects.only("phrases").in_bulk([documents[place] for place, _, _ in groups])
        report.phrases[name] = []
        for place, scope, counts in groups:
            words = "".join(lines[documents[place]].phrases.split("\n")[numbers[place] + 1 :][:1]).strip()
            search = replace(base, **{"event_type": scope, level.words: words})
            variants = [Variant(value, count, replace(search, **{name: value})) for value, count in counts]
            report.phrases[name].append(Inconsistency(words, scope, variants))
    return report


def _disputed(
    hashes: Numbers, kinds: Numbers, labels: Mapping[int, Label], level: _Level
) -> tuple[int, list[tuple[int, str | None, list[tuple[str, int]]]]]:
    """How many phrases have several values; and for the worst, a mention's place, the scope and counts."""
    names = [None, *sorted({name for label in labels.values() for name in label if name})][: _VALUE_MASK + 1]
    code = {name: number for number, name in enumerate(names)}
    values = by_label(labels, lambda label: code.get(level.value(label), 0))(kinds)
    scopes = by_label(labels, lambda label: code.get(level.scope(label), 0))(kinds)
    groups = (hashes + scopes) << _VALUE_BITS
    pairs, counts = np.unique((groups | values)[values > 0], return_counts=True)
    if not len(pairs):
        return 0, []
    starts = np.flatnonzero(np.diff(pairs >> _VALUE_BITS, prepend=~(pairs[0] >> _VALUE_BITS)))
    ends = np.append(starts[1:], len(pairs))
    minority = np.add.reduceat(counts, starts) - np.maximum.reduceat(counts, starts)
    disputed = np.flatnonzero(minority)

    def worst() -> Iterator[tuple[int, str | None, list[tuple[str, int]]]]:
        for group in disputed[np.argsort(-minority[disputed], kind="stable")[:SHOWN]]:
            run = slice(starts[group], ends[group])
            place = int(np.argmax(groups == pairs[run][0] & ~_VALUE_MASK))
            variants = zip((pairs[run] & _VALUE_MASK).tolist(), counts[run].tolist(), strict=True)
            named = [(str(names[value]), count) for value, count in variants]
            yield place, names[scopes[place]], sorted(named, key=lambda variant: -variant[1])

    return len(disputed), list(worst())
