from django.apps import AppConfig


class DatasetsConfig(AppConfig):
    name = "sciannot.datasets"

    def ready(self) -> None:
        from sciannot.corpus.revisions import listeners
        from sciannot.datasets.index import index_document

        listeners.append(index_document)
