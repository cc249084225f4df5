"""Writing brat standoff."""

import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise
from urllib.parse import quote

from extraction.events import LINK_PREFIX, Document, Nugget, Schema, link_targets
from extraction.events.tokens import Span
from extraction.formats.records import UNTYPED, text_id

_TOKEN = "Token"
_MAX_STEM = 200
_IN_WORD = re.compile(r"\w\w")
_LINE = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")


def file_stem(doc_id: str, lost: Counter[str]) -> str:
    """A document's id as a file name. The reader undoes the percent signs."""
    stem = re.sub(r"^\.", "%2E", quote(doc_id, safe=""))
    if len(stem) <= _MAX_STEM:
        return stem
    lost["ids too long for a file name (replaced)"] += 1
    return text_id(doc_id)


def standoff(document: Document, lost: Counter[str]) -> str:
    """The `.ann` file. Fragments are listed in the nugget's own order, so reversed nuggets survive."""
    lost["titles, venues and years (documents that had any)"] += bool(
        document.title or document.venue or document.year
    )
    lost["the division into tokens and sentences (documents; it is made anew on reading)"] += 1
    mentions: dict[tuple[str, Nugget], str] = {}
    lines: list[str] = []
    edges: set[int] = set()

    def name(label: str) -> str:
        if (written := _name(label)) != label:
            lost["uses of names with a space or colon (written with _)"] += 1
        return written

    def mention(kind: str, nugget: Nugget) -> str | None:
        if (kind, nugget) not in mentions and (fragments := _fragments(document, nugget)):
            mentions[kind, nugget] = f"T{len(mentions) + 1}"
            edges.update(*fragments)
            offsets = ";".join(f"{start} {end}" for start, end in fragments)
            words = " ".join(document.text[start:end] for start, end in fragments)
            lines.append(f"{mentions[kind, nugget]}\t{name(kind)} {offsets}\t{words}")
        return mentions.get((kind, nugget))

    triggers = [mention(event.type, event.trigger) for event in document.events]
    for index, (event, targets) in enumerate(
        zip(document.events, link_targets(document.events), strict=True)
    ):
        if triggers[index] is None:
            lost["events on tokens that the text does not hold"] += 1
            continue
        pairs, repeats = [f"{name(event.type)}:{triggers[index]}"], Counter[str]()
        for argument, target in zip(event.arguments, targets, strict=True):
            if target is None:
                filler = mention(argument.nugget_type or UNTYPED, argument.offsets)
            else:
                filler = triggers[target] and f"E{target + 1}"
            if filler is None:
                lost["arguments on tokens that the text does not hold"] += 1
                continue
            repeats[argument.role] += 1
            number = repeats[argument.role]
            pairs.append(f"{name(argument.role)}{number if number > 1 else ''}:{filler}")
        lines.append(f"E{index + 1}\t{' '.join(pairs)}")
    # Reading cuts a word only at an annotation's edge, so a cut that no nugget shows gets a mark of its own.
    for offset, ((_, end), (start, _)) in enumerate(pairwise(document.spans)):
        if 0 < start == end and start not in edges and _IN_WORD.match(document.text, start - 1):
            mention(_TOKEN, (offset,))
    return "".join(f"{line}\n" for line in lines)


def configuration(schema: Schema) -> str:
    """`annotation.conf`, with which brat can edit the export."""
    lines = ["[entities]", *map(_name, (*schema.nugget_types, UNTYPED, _TOKEN)), "", "[relations]"]
    lines += ["<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>", "", "[events]"]
    for code, roles in schema.event_types.items():
        slots = (f"{_name(role)}*:{_types(fillers)}" for role, fillers in roles.items())
        lines.append(f"{_name(code)}\t{', '.join(slots)}")
    return "\n".join([*lines, "", "[attributes]", ""])


def _types(fillers: tuple[str, ...]) -> str:
    return "|".join(_name(filler.removeprefix(LINK_PREFIX)) for filler in fillers) or "<ANY>"


@lru_cache(maxsize=1024)
def _name(label: str) -> str:
    return re.sub(r"[\s:]", "_", label)


def _fragments(document: Document, nugget: Nugget) -> list[Span]:
    """One span for each run of tokens, cut at line ends, which a standoff line cannot hold."""
    runs: list[Span] = []
    for previous, offset in zip((None, *nugget), nugget, strict=False):
        start, end = document.spans[offset]
        runs.append((runs.pop()[0] if previous == offset - 1 else start, end))
    return [match.span() for start, end in runs for match in _LINE.finditer(document.text, start, end)]
