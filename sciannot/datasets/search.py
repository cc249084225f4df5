"""Search by full text and by structure."""

import re
from collections.abc import Iterator
from typing import Annotated, Literal

import numpy as np
from django.db.models import QuerySet
from msgspec import Meta, Struct
from msgspec.structs import asdict

from extraction import events as event_model
from extraction.errors import InputError
from extraction.events.statistics import FORMS, Label
from sciannot.accounts.models import User
from sciannot.datasets.contexts import Context, in_context, indexed_documents, mention_in_context
from sciannot.datasets.fulltext import holds, term, terms, with_terms
from sciannot.datasets.index import FORMS_SHIFT, LENGTH_MASK, labels_by_id
from sciannot.datasets.models import Entry
from sciannot.datasets.selection import ANY_STATE, Filters, Mentions, Numbers, by_label, columns, entries
from sciannot.datasets.words import piece, spaced
from sciannot.fields import Line, Text
from sciannot.projects.models import Project
from sciannot.workflow.visibility import blind_documents

PAGE = 25
_NONE = np.empty(0, np.int64)


class Query(Filters, kw_only=True):
    q: Line | None = None
    event_type: Line | None = None
    trigger: Text | None = None
    role: Line | None = None
    argument: Text | None = None
    nugget_type: Line | None = None
    form: Line | None = None
    length: Annotated[int, Meta(ge=1, le=LENGTH_MASK)] | None = None
    part: Literal["trigger", "argument"] | None = None
    whole: bool = False
    page: Annotated[int, Meta(ge=1, le=10**7)] = 1

    @property
    def sought(self) -> Literal["trigger", "argument", "mention", "document"]:
        """What a hit is. An argument's conditions make it an argument, even if its trigger has some too."""
        if self.role or self.argument or self.nugget_type:
            return "argument"
        if self.part:
            return self.part
        if self.form or self.length:
            return "mention"
        return "trigger" if self.event_type or self.trigger else "document"


class Hit(Context, kw_only=True):
    document: int
    title: str
    state: str
    annotator: str | None
    url: str


class Results(Struct):
    total: int
    documents: int
    hits: list[Hit]


def search(project: Project, user: User, query: Query) -> Results:
    """One page of hits, in the order of the documents."""
    documents, numbers = find(project, user, query)
    shown = np.argsort(documents, kind="stable")[(query.page - 1) * PAGE :][:PAGE]
    contents = indexed_documents(project, documents[shown].tolist())
    hits = []
    for place in shown:
        entry, content = contents[documents[place]]
        if query.sought == "document":
            context: Context | None = in_context(content, _first_match(content, terms(query.q or "")))
        else:
            context = mention_in_context(content, numbers[place])
        if context:
            row, entry.document.project = entry.document, project
            url = row.get_absolute_url() + (f"#event-{context.event}" if context.event else "")
            name = entry.annotator.username if entry.annotator else None
            hits.append(
                Hit(
                    **asdict(context),
                    document=row.pk,
                    title=row.title,
                    state=row.state,
                    annotator=name,
                    url=url,
                )
            )
    return Results(len(documents), len(np.unique(documents)), hits)


def find(project: Project, user: User, query: Query) -> tuple[Numbers, Numbers]:
    """Each hit's document and, if mentions are sought, its number there."""
    chosen = entries(project, query, ANY_STATE).exclude(pk__in=blind_documents(project, user))
    if wanted := terms(query.q or ""):
        chosen = chosen.filter(pk__in=with_terms(wanted).values("pk"))
    if query.sought == "document":
        return np.fromiter(chosen.values_list("pk", flat=True), np.int64), _NONE
    documents, numbers = zip((_NONE, _NONE), *matching_mentions(project, chosen, query), strict=True)
    return np.concatenate(documents), np.concatenate(numbers)


def matching_mentions(
    project: Project, chosen: QuerySet[Entry], query: Query
) -> Iterator[tuple[Numbers, Numbers]]:
    """The documents and numbers of the mentions that fit the structural part of `query`, batch by batch."""
    if query.form and query.form not in FORMS:
        raise InputError(f"There is no form {query.form}. The forms are {', '.join(FORMS)}.")
    labels = labels_by_id(project)
    fits = by_label(labels, lambda label: _fits(label, query))
    is_trigger = by_label(labels, lambda label: label[1] is None)
    trigger, argument = (_pattern(words, query.whole) for words in (query.trigger, query.argument))
    chosen = chosen.filter(*(holds("phrases", part) for part in (trigger, argument) if part))
    for batch in columns(chosen, "pk", "kinds", *["phrases"] * bool(trigger or argument)):
        mentions = Mentions(*batch)
        kinds = mentions.kinds
        keep = fits(kinds) > 0
        if query.form:
            keep &= (kinds >> FORMS_SHIFT & FORMS[query.form][0]) > 0
        if query.length:
            keep &= (kinds & LENGTH_MASK) == query.length
        if argument:
            keep &= mentions.holding(argument)
        if trigger:
            own_trigger = np.maximum.accumulate(np.arange(len(kinds)) * is_trigger(kinds))
            keep &= mentions.holding(trigger)[own_trigger]
        yield mentions.documents[keep], mentions.numbers[keep]


def _fits(label: Label, query: Query) -> bool:
    asked = (query.event_type, query.role, query.nugget_type)
    return query.sought in ("mention", "trigger" if label[1] is None else "argument") and all(
        wanted in (None, name) for wanted, name in zip(asked, label, strict=True)
    )


def _pattern(words: str | None, whole: bool) -> str:
    """What a mention's line in the index must hold."""
    if not words or not words.strip():
        return ""
    words = re.sub(r'^\s*["“]([^\s"“”][^"“”]*)["”]\s*$', r"\1", words)
    if whole:
        return f"\n{spaced(words)}\n"
    return term(words.strip())


def _first_match(document: event_model.Document, wanted: list[str]) -> event_model.Nugget:
    """The tokens of the first term that the text holds, or else the text's first."""
    tokens = [piece(word).replace(" ", "\0") for word in document.words]
    exact = f" {' '.join(tokens)} "
    for each in wanted:
        if (at := exact.replace("\0", " ").find(each)) >= 0:
            first = exact.count(" ", 0, at + 1) - 1
            return tuple(range(first, exact.count(" ", 0, at + len(each.rstrip()))))
    return (0,)
