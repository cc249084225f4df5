from sciannot.corpus.models import Document
from sciannot.projects.draws import draw
from sciannot.projects.models import Project

_BLOCK = ["train"] * 8 + ["dev", "test"]


def draw_splits(project: Project, count: int) -> list[str]:
    """The splits of the next `count` documents. The caller holds the project's lock."""
    return draw(project, "split", lambda _: _BLOCK, count)


def give_split(document: Document) -> None:
    """Set `split` if it is empty: a twin's, or else a new one. The caller holds the lock, and saves."""
    if not document.split:
        twins = Document.objects.filter(project=document.project, text_hash=document.text_hash)
        known = twins.exclude(split="").values_list("split", flat=True)[:1]
        document.split = (known or draw_splits(document.project, 1))[0]
