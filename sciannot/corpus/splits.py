from django.db.models import QuerySet

from sciannot.corpus.models import Document
from sciannot.prepared import prepared
from sciannot.projects.draws import draw
from sciannot.projects.models import Project

_BLOCK = ["train"] * 8 + ["dev", "test"]


def draw_splits(project: Project, count: int) -> list[str]:
    """The splits of the next `count` documents. The caller holds the project's lock."""
    return draw(project, "split", lambda _: _BLOCK, count)


def give_split(document: Document) -> None:
    """Set `split` if it is empty: a twin's, or else a new one. The caller holds the lock, and saves."""
    if not document.split:
        known = _split_of_twin(document.project_id, document.text_hash)
        [document.split] = known[0] if known else draw_splits(document.project, 1)


@prepared
def _split_of_twin(project_id: int, text_hash: str) -> QuerySet[Document, tuple[str]]:
    twins = Document.objects.filter(project=project_id, text_hash=text_hash)
    return twins.exclude(split="").values_list("split")[:1]
