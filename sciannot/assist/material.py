"""Which documents a model may learn from and be chosen on. Test documents and gold are never among them."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from msgspec.structs import replace

from extraction import events
from sciannot.corpus.models import Document, Revision, count_documents
from sciannot.projects.models import Project
from sciannot.schemas.models import SchemaVersion

DEV_WANTED = 10
# More would slow every check of a run without changing its outcome.
MOST_DEV_TOKENS = 30_000
MOST_TRAINING_DOCUMENTS = 20_000
MOST_COUNTED = 3000
"""Counting the usable documents reads every finished one, so a page does it only up to this many."""
_SAMPLE = 200
_FINISHED = (Document.State.ACCEPTED, Document.State.TRAINING)
_HELD_OUT = Q(split=Document.Split.TEST) | Q(gold=True)


class Item(NamedTuple):
    revision: int
    text_hash: str
    n_tokens: int


class Material(NamedTuple):
    train: list[Item]
    dev: list[Item]

    @property
    def training_tokens(self) -> int:
        return sum(item.n_tokens for item in self.train)


def count_finished(project: Project) -> int:
    """Accepted and training-only documents, held out or not. This reads none of them."""
    return count_documents(project, *_FINISHED)


def can_count(project: Project) -> bool:
    return count_finished(project) <= MOST_COUNTED


def estimate_training_tokens(project: Project) -> int:
    """Of a run in a project that is too large to count, as if nothing were held out."""
    lengths = list(project.documents.filter(state__in=_FINISHED).values_list("n_tokens", flat=True)[:_SAMPLE])
    return min(count_finished(project), MOST_TRAINING_DOCUMENTS) * sum(lengths) // max(1, len(lengths))


def held_out(project: Project) -> QuerySet[Document]:
    return project.documents.filter(_HELD_OUT)


def usable(project: Project) -> QuerySet[Document]:
    """Accepted and training-only documents, less those held out and any that share their text."""
    return _finished_without(project, _HELD_OUT)


def _finished_without(project: Project, unwanted: Q) -> QuerySet[Document]:
    # A look-up for each document, since listing the unwanted texts would read the whole queue too.
    same_text = project.documents.filter(unwanted, text_hash=OuterRef("text_hash"))
    return project.documents.filter(~Exists(same_text), state__in=_FINISHED)


def items(documents: QuerySet[Document]) -> list[Item]:
    rows = documents.order_by("accepted_at", "id").values_list("accepted", "text_hash", "n_tokens")
    return [Item(*row) for row in rows]


def gather(project: Project, seen: Collection[str] = ()) -> Material:
    """The documents for a run. Dev borrows from train while it is small.

    Dev avoids the texts that earlier models have `seen`, and work done with a model's help: on both, those
    models would beat any new one. Only a dev that would otherwise be empty takes them.
    """
    own_dev = Q(split=Document.Split.DEV) & ~Q(state=Document.State.TRAINING)
    dev = [item for item in items(usable(project).filter(own_dev)) if item.text_hash not in seen]
    for_training = _finished_without(project, _HELD_OUT | own_dev)
    train = items(for_training)
    lacking = min(DEV_WANTED, max(1, (len(train) + len(dev)) // 5)) - len(dev)
    if lacking > 0:
        assisted = for_training.exclude(accepted__suggestion=None, accepted__origins={})
        helped = set(assisted.values_list("accepted", flat=True))
        unseen = [item for item in train if item.text_hash not in seen]
        fair = [item for item in unseen if item.revision not in helped]
        lenders = fair if fair or dev else unseen or train
        # By hash, which is as good as random and picks the same ones next time.
        spare = sorted(lenders, key=lambda item: item.text_hash)[:lacking]
        borrowed = {item.text_hash for item in spare}
        train, dev = [item for item in train if item.text_hash not in borrowed], dev + spare
    return Material(train[-MOST_TRAINING_DOCUMENTS:], _up_to(MOST_DEV_TOKENS, dev))


def _up_to(tokens: int, found: Sequence[Item]) -> list[Item]:
    kept = []
    for item in sorted(found, key=lambda item: item.text_hash):
        if tokens > 0:
            kept.append(item)
            tokens -= item.n_tokens
    return kept


def annotated(revision_ids: Iterable[int], schema: SchemaVersion) -> dict[int, events.Document]:
    """By revision id and in the order given, each document with that revision's events."""
    ids = list(revision_ids)
    found = Revision.objects.select_related("document").in_bulk(ids)
    return {
        pk: replace(found[pk].document.content, events=found[pk].events_under(schema))
        for pk in ids
        if pk in found
    }
