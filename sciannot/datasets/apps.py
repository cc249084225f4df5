from typing import TYPE_CHECKING

from django.apps import AppConfig

if TYPE_CHECKING:
    from sciannot.corpus.models import Document


def _index(document: "Document") -> None:
    from sciannot.datasets.index import index_document  # and with it numpy, which most commands do without

    index_document(document)


class DatasetsConfig(AppConfig):
    name = "sciannot.datasets"

    def ready(self) -> None:
        from sciannot.corpus.revisions import listeners

        listeners.append(_index)
