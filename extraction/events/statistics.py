"""What a set of annotations holds: the paper's Tables 1 and 2, and its Figures 3 and 4."""

import operator
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache

from msgspec import Struct, field
from msgspec.structs import astuple

from extraction.events.document import Document
from extraction.events.event import Event, Nugget
from extraction.events.forms import is_inconsecutive, is_reversed, mentions, overlapped
from extraction.events.links import link_targets

INCONSECUTIVE, OVERLAPPED, SHARED, REVERSED, SUB_EVENT, LINK = (1 << bit for bit in range(6))
FORMS = {
    "inconsecutive": (INCONSECUTIVE, "Inconsecutive nugget"),
    "overlapped": (OVERLAPPED, "Overlapped nugget"),
    "overlapped_or_identical": (SHARED, "Overlapped, counting identical spans"),
    "reversed": (REVERSED, "Reverse-ordered nugget"),
    "sub_event": (SUB_EVENT, "Sub-event"),
    "sub_event_link": (LINK, "Link to a sub-event"),
}
"""Each complex form's bit and title. SUB_EVENT marks the child's trigger, LINK the parent's argument."""

Label = tuple[str, str | None, str | None]
"""Event type, role and nugget type. A trigger has no role."""
MentionKind = tuple[Label, int, int]
"""All that statistics know of a mention: its label, the bits of its forms, and its number of tokens."""


class Share(Struct):
    instances: int
    proportion: float


class Statistics(Struct):
    documents: int
    sentences: int
    tokens: int
    events: int
    arguments: int
    tokens_per_event: float
    nugget_proportion: float
    argument_tokens: float
    forms: dict[str, Share]
    event_types: dict[str, int]
    roles: dict[str, int]
    nugget_types: dict[str, int]
    trigger_lengths: dict[int, int]
    argument_lengths: dict[int, int]


class Counts(Struct):
    """The sums from which statistics follow."""

    documents: int = 0
    sentences: int = 0
    tokens: int = 0
    covered: int = 0
    kinds: Counter[MentionKind] = field(default_factory=Counter)

    def add(self, document: Document) -> None:
        self.documents += 1
        self.sentences += len(document.sentences)
        self.tokens += len(document.tokens)
        self.covered += covered_tokens(document.events)
        self.kinds.update(mention_kinds(document.events))

    def __add__(self, other: Counts) -> Counts:
        return Counts(*map(operator.add, astuple(self), astuple(other), strict=True))

    def statistics(self) -> Statistics:
        documents, sentences, tokens, covered, kinds = astuple(self)
        triggers = {kind: count for kind, count in kinds.items() if kind[0][1] is None}
        fillers = {kind: count for kind, count in kinds.items() if kind[0][1] is not None}
        events, arguments = sum(triggers.values()), sum(fillers.values())
        lengths = _tally(fillers, lambda kind: kind[2])
        by_bits = _tally(kinds, lambda kind: kind[1])
        forms = {}
        for name, (bit, _) in FORMS.items():
            instances = sum(count for bits, count in by_bits.items() if bits & bit)
            among = events if bit in (SUB_EVENT, LINK) else events + arguments
            forms[name] = Share(instances, _ratio(instances, among))
        return Statistics(
            documents,
            sentences,
            tokens,
            events,
            arguments,
            tokens_per_event=_ratio(tokens, events),
            nugget_proportion=_ratio(covered, tokens),
            argument_tokens=_ratio(sum(length * count for length, count in lengths.items()), arguments),
            forms=forms,
            event_types=_tally(triggers, lambda kind: kind[0][0]),
            roles=_tally(fillers, lambda kind: kind[0][1]),
            nugget_types=_tally(fillers, lambda kind: kind[0][2]),
            trigger_lengths=dict(sorted(_tally(triggers, lambda kind: kind[2]).items())),
            argument_lengths=dict(sorted(lengths.items())),
        )


def statistics_of(documents: Iterable[Document]) -> Statistics:
    counts = Counts()
    for document in documents:
        counts.add(document)
    return counts.statistics()


def mention_kinds(events: Sequence[Event]) -> list[MentionKind]:
    """One kind for each of `mentions(events)`, in that order."""
    uses = Counter(mentions(events))
    crossing = overlapped(events)
    bits = {
        nugget: _shape(nugget) | (OVERLAPPED | SHARED if nugget in crossing else SHARED if count > 1 else 0)
        for nugget, count in uses.items()
    }
    targets = link_targets(events)
    children = {target for row in targets for target in row}
    kinds: list[MentionKind] = []
    for index, event in enumerate(events):
        code, trigger = event.type, event.trigger
        kinds.append(((code, None, None), bits[trigger] | SUB_EVENT * (index in children), len(trigger)))
        kinds += [
            ((code, a.role, a.nugget_type), bits[a.offsets] | (0 if target is None else LINK), len(a.offsets))
            for a, target in zip(event.arguments, targets[index], strict=True)
        ]
    return kinds


def covered_tokens(events: Sequence[Event]) -> int:
    """How many tokens belong to at least one nugget."""
    return len(set().union(*mentions(events)))


@lru_cache(maxsize=2**14)
def _shape(nugget: Nugget) -> int:
    return INCONSECUTIVE * is_inconsecutive(nugget) | REVERSED * is_reversed(nugget)


def _tally[Key](kinds: Mapping[MentionKind, int], key: Callable[[MentionKind], Key | None]) -> dict[Key, int]:
    """The commonest first, and ties by name."""
    counts: dict[Key, int] = {}
    for kind, count in kinds.items():
        if (name := key(kind)) is not None:
            counts[name] = counts.get(name, 0) + count
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def _ratio(part: int, whole: int) -> float:
    return part / whole if whole else 0.0
