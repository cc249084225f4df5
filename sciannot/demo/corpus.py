"""The demo's fictional abstracts and their model-labelled events, read from `abstracts/`.

A file holds a title, a line "venue, year", a blank line, and then one sentence a line. Indented under
a sentence are the events whose triggers it holds:

    We propose Lexhold to keep terminology consistent.
      PRP propose | Proposer OG We | Content APP Lexhold | Target E-PUR keep
      PUR keep | Aim STR terminology consistent

A nugget is one or more phrases joined by " + ". A phrase is looked for, as written, in the event's
sentence; `phrase@3` looks in the third sentence, and `phrase#2` takes the second of several matches.
"""

import re
from collections.abc import Sequence
from importlib.resources import files

from msgspec.structs import replace

from extraction.events import Argument, Document, Event, Nugget
from extraction.events.tokens import token_spans

_PHRASE = re.compile(r"(?P<text>.+?)(?:#(?P<match>\d+))?(?:@(?P<sentence>\d+))?")

_Sentence = list[tuple[int, str]]
"""Each token's offset in the document, and the token as written."""


def demo_documents() -> list[Document]:
    """Every demo abstract in a fixed order: first the labelled ones, then those with no events."""
    paths = sorted(files("sciannot.demo").joinpath("abstracts").iterdir(), key=lambda path: path.name)
    return [
        read_abstract(f"demo-{path.name.removesuffix('.txt')}", path.read_text(encoding="utf-8"))
        for path in paths
        if path.name.endswith(".txt")
    ]


def read_abstract(doc_id: str, source: str) -> Document:
    """The document that `source` describes. A phrase that is absent or ambiguous is a ValueError."""
    title, published, _, *lines = source.splitlines()
    venue, year = published.rsplit(", ", 1)
    texts = [line for line in lines if not line.startswith(" ")]
    document = Document.from_text(doc_id, " ".join(texts), texts, title=title, venue=venue, year=int(year))
    words = list(enumerate(document.words))
    sentences = [words[place.start : place.stop] for place in document.sentence_ranges]
    events = []
    current = 0
    for line in lines:
        if not line.startswith(" "):
            current += 1
            continue
        try:
            events.append(_event(line.strip(), sentences, current))
        except ValueError as error:
            raise ValueError(f"{doc_id}, sentence {current}: {error}") from error
    provenance = "fictional, model-labelled" if events else "fictional"
    return replace(document, events=tuple(events), extra={"provenance": provenance})


def _event(line: str, sentences: Sequence[_Sentence], current: int) -> Event:
    head, *fields = line.split(" | ")
    event_type, trigger = head.split(" ", 1)
    arguments = tuple(
        Argument(role, _nugget(phrases, sentences, current), nugget_type)
        for role, nugget_type, phrases in (field.split(" ", 2) for field in fields)
    )
    return Event(event_type, _nugget(trigger, sentences, current), arguments)


def _nugget(phrases: str, sentences: Sequence[_Sentence], current: int) -> Nugget:
    return tuple(offset for phrase in phrases.split(" + ") for offset in _find(phrase, sentences, current))


def _find(phrase: str, sentences: Sequence[_Sentence], current: int) -> Nugget:
    parts = _PHRASE.fullmatch(phrase)
    if parts is None:
        raise ValueError("a phrase is empty")
    wanted = [parts["text"][start:end] for start, end in token_spans(parts["text"])]
    sentence = sentences[int(parts["sentence"] or current) - 1]
    runs = (sentence[start : start + len(wanted)] for start in range(len(sentence)))
    matches = [tuple(offset for offset, _ in run) for run in runs if [word for _, word in run] == wanted]
    chosen = matches[int(parts["match"]) - 1 :][:1] if parts["match"] else matches
    if len(chosen) != 1:
        raise ValueError(f"“{phrase}” has {len(matches)} matches")
    return chosen[0]
