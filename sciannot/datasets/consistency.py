"""The same phrase, labelled in different ways."""

from collections.abc import Callable, Iterator, Mapping
from heapq import nsmallest
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet
from msgspec import Struct
from msgspec.structs import asdict, replace

from extraction.events import LINK_PREFIX
from extraction.events.statistics import Label
from sciannot.accounts.models import User
from sciannot.corpus.models import Document
from sciannot.datasets.index import labels_by_id
from sciannot.datasets.models import Entry
from sciannot.datasets.multiset import Multiset, run_starts
from sciannot.datasets.search import Query
from sciannot.datasets.selection import Filters, Mentions, Numbers, by_label, columns, entries, unpacked
from sciannot.projects.models import Project
from sciannot.workflow.visibility import blind_documents

SHOWN = 30
# A mention is counted as the hash of its words, with the code of a reading in place of these bits.
_CODE = 2**16 - 1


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


class _Dispute(NamedTuple):
    minority: int
    phrase: int
    scope: str | None
    mentions: dict[str, int]


def consistency(project: Project, user: User, filters: Filters) -> Consistency:
    chosen = entries(project, filters, Document.State.ACCEPTED).exclude(pk__in=blind_documents(project, user))
    labels = labels_by_id(project)
    tallies = {name: _Tally(level, labels) for name, level in _LEVELS.items()}
    for kinds, hashes in columns(chosen, "kinds", "hashes"):
        mentions = unpacked(kinds), unpacked(hashes) & ~_CODE
        for tally in tallies.values():
            tally.add(*mentions)
    found = {name: tally.disputes() for name, tally in tallies.items()}
    words = _spelt(chosen, {dispute.phrase for _, worst in found.values() for dispute in worst})
    base = Query(**asdict(filters), whole=True)
    base.state = filters.state or Document.State.ACCEPTED.value

    def shown(name: str, dispute: _Dispute) -> Inconsistency:
        search = replace(base, **{"event_type": dispute.scope, _LEVELS[name].words: words[dispute.phrase]})
        ranked = sorted(dispute.mentions.items(), key=lambda variant: -variant[1])
        variants = [Variant(value, count, replace(search, **{name: value})) for value, count in ranked]
        return Inconsistency(words[dispute.phrase], dispute.scope, variants)

    return Consistency(
        {name: total for name, (total, _) in found.items()},
        {name: [shown(name, d) for d in worst if d.phrase in words] for name, (_, worst) in found.items()},
    )


class _Tally:
    """How often each phrase has each reading, which is a scope and a value, at one level."""

    def __init__(self, level: _Level, labels: Mapping[int, Label]) -> None:
        def reading(label: Label) -> tuple[str, str]:
            return level.scope(label) or "", level.value(label) or ""

        # Sorted, so that the readings of one scope are neighbours. The code 0 is for mentions without a value.
        readings = sorted({reading(label) for label in labels.values() if level.value(label)})
        self._readings = [("", ""), *readings[:_CODE]]
        codes = {each: code for code, each in enumerate(self._readings)}
        self._codes = by_label(labels, lambda label: codes.get(reading(label), 0))
        self._scopes = np.unique([scope for scope, _ in self._readings], return_inverse=True)[1]
        self._file = SpooledTemporaryFile(2**23)  # noqa: SIM115 (`disputes` closes it)
        self._mentions = Multiset(self._file)

    def add(self, kinds: Numbers, phrases: Numbers) -> None:
        codes = self._codes(kinds)
        self._mentions.add((phrases | codes)[codes > 0])

    def disputes(self) -> tuple[int, list[_Dispute]]:
        """How many phrases have several values in one scope, and the worst of them."""
        total, worst = 0, list[_Dispute]()
        with self._file:
            for keys, counts in self._mentions.counts():
                starts = run_starts(keys & ~_CODE | self._scopes[keys & _CODE])
                ends = np.append(starts[1:], len(keys))
                minority = np.add.reduceat(counts, starts) - np.maximum.reduceat(counts, starts)
                disputed = np.flatnonzero(minority)
                total += len(disputed)
                for group in disputed[np.argsort(-minority[disputed], kind="stable")[:SHOWN]]:
                    run = slice(starts[group], ends[group])
                    worst.append(
                        self._dispute(int(minority[group]), keys[run].tolist(), counts[run].tolist())
                    )
                worst = nsmallest(SHOWN, worst, key=lambda dispute: -dispute.minority)
        return total, worst

    def _dispute(self, minority: int, keys: list[int], counts: list[int]) -> _Dispute:
        scopes, values = zip(*(self._readings[key & _CODE] for key in keys), strict=True)
        return _Dispute(minority, keys[0] & ~_CODE, scopes[0] or None, dict(zip(values, counts, strict=True)))


def _spelt(chosen: QuerySet[Entry], phrases: set[int]) -> dict[int, str]:
    """The words of these phrases, less any whose documents have changed meanwhile."""
    words: dict[int, str] = {}
    holders = Entry.objects.filter(pk__in=set(_holders(chosen, phrases)))
    for hashes, lines in holders.values_list("hashes", "phrases"):
        present = unpacked((bytes(hashes),)) & ~_CODE
        words.update(zip(present.tolist(), lines.split("\n")[1:-1], strict=True))
    return {phrase: words[phrase].strip() for phrase in phrases & words.keys()}


def _holders(chosen: QuerySet[Entry], phrases: set[int]) -> Iterator[int]:
    """A document for each phrase. Disputed phrases tend to be common, so few batches are read."""
    missing, batches = np.array(sorted(phrases), np.int64), columns(chosen, "pk", "hashes")
    while len(missing) and (batch := next(batches, None)):
        present = unpacked(batch[1]) & ~_CODE
        places = np.flatnonzero(missing.take(missing.searchsorted(present), mode="clip") == present)
        met, first = np.unique(present[places], return_index=True)
        yield from Mentions(*batch).documents[places[first]].tolist()
        missing = np.setdiff1d(missing, met)
