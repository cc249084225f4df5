"""A release's dataset card, which also tells Hugging Face `datasets` how to load it."""

import json
from collections import Counter
from collections.abc import Mapping
from typing import Any

from django.db.models import F
from msgspec.structs import replace

from extraction.events import Document, Event
from extraction.events.statistics import Counts, Statistics
from extraction.formats.records import PREDICTED_KEY
from extraction.formats.statistics_tables import size_table, statistics_tables
from extraction.formats.tables import Cell, Table, markdown_text
from sciannot.corpus.models import Revision
from sciannot.projects.models import Project
from sciannot.workflow.agreement import overall

LICENCES = ("cc-by-4.0", "cc-by-sa-4.0", "cc-by-nc-4.0", "cc0-1.0", "mit", "apache-2.0")
PROVENANCE_KEY = "provenance"
_NUGGET = {"text": "string", "tokens": ["string"], "offsets": ["int64"]}
_ARGUMENT = _NUGGET | {"argument_type": "string", "nugget_type": "string", "event_id": "string"}
_RECORD = {
    **dict.fromkeys(("doc_id", "title", "abstract", "venue"), "string"),
    "publication_year": "int64",
    "sentences": ["string"],
    "document": ["string"],
    "events": [{"event_type": "string", "trigger": _NUGGET, "arguments": [_ARGUMENT], "id": "string"}],
    PROVENANCE_KEY: "string",
}
_ORIGINS = {
    "typed": "Entered by a person",
    "accepted": "Suggested by a model, accepted unchanged",
    "edited": "Suggested by a model, then edited",
    "completed": "Marked by a person, filled with a model's completions",
    "imported": "Imported with their document",
    "revised": "Imported, then edited",
}


class Card:
    """Gathers its figures from the documents as they are written."""

    def __init__(self, project: Project) -> None:
        self.splits: dict[str, Counts] = {}
        self.origins, self.provenance, self.stripped = Counter[str](), Counter[str](), 0
        self._version = project.schema
        imports = Revision.objects.filter(document__project=project, kind=Revision.Kind.IMPORT)
        self._reworked = dict(imports.exclude(document__accepted=F("pk")).values_list("document", "pk"))

    def see(self, split: str, document: Document, revision: Revision) -> Document:
        """The document without its source file's other keys, which may name people and would not load."""
        self.splits.setdefault(split, Counts()).add(document)
        self.origins.update(self._origins_of(document, revision))
        kept = {}
        if isinstance(provenance := document.extra.get(PROVENANCE_KEY), str):
            self.provenance[provenance] += 1
            kept[PROVENANCE_KEY] = provenance
        events = tuple(
            replace(
                event,
                confidence=None,
                extra=None,
                arguments=tuple(replace(each, confidence=None, extra=None) for each in event.arguments),
            )
            for event in document.events
        )
        plain = replace(document, events=events, extra=kept)
        self.stripped += plain != document
        return plain

    def _origins_of(self, document: Document, revision: Revision) -> list[str]:
        """An event is a person's only if neither a suggestion nor an imported file had it first."""
        same, changed = ("accepted", "edited") if PREDICTED_KEY in document.extra else ("imported", "revised")
        carried = revision.kind in (Revision.Kind.SCHEMA_CHANGE, Revision.Kind.RESTORATION)
        if revision.kind == Revision.Kind.IMPORT or (carried and not revision.document.annotator_id):
            return [same] * len(document.events)
        first = self._reworked.get(revision.document_id)
        imported = Revision.objects.get(pk=first).events_under(self._version) if first else ()
        wholes = {(event.type, *_parts(event)) for event in imported}
        parts = {part for event in imported for part in _parts(event) if part}

        def origin(event: Event) -> str:
            if (event.type, *_parts(event)) in wholes:
                return same
            return changed if parts.intersection(_parts(event)) else "typed"

        return [
            revision.origins.get(event.id) or origin(event) for event in revision.events_under(self._version)
        ]

    def text(self, project: Project, name: str, licence: str, description: str) -> str:
        whole = sum(self.splits.values(), Counts()).statistics()
        by_split = {split: counts.statistics() for split, counts in self.splits.items()}
        tables = statistics_tables(name, whole)
        parts = [
            f"---\n{self._metadata(project, name, licence)}---",
            f"# {markdown_text(project.name)}, release {markdown_text(name)}",
            description,
            "Scientific abstracts with events, in SciEvents JSON. `ontology.json` holds the schema, and "
            "`SHA256SUMS` the checksums. `offsets` are indices into `document`, in reading order. "
            "An argument whose `nugget_type` starts with `E-` is a sub-event.",
            '```python\nfrom datasets import load_dataset\n\ndataset = load_dataset("path/to/folder")\n```',
            "## Licence",
            f"The annotations: {markdown_text(licence)}. The abstracts remain their authors' or publishers'.",
            "## Statistics",
            size_table(by_split | {"all": whole}, published=False).markdown(),
            *(tables[key].markdown() for key in ("forms", "event_types", "roles")),
            "## Agreement",
            _agreement(project),
            "## Where the events came from",
            self._origins(whole),
            *(
                f"{count:,} documents are marked: {markdown_text(mark)}."
                for mark, count in self.provenance.items()
            ),
        ]
        if self.stripped:
            parts.append(
                f"Keys of the source files outside the format were left out of {self.stripped:,} documents."
            )
        return "\n\n".join(part.strip() for part in parts if part) + "\n"

    def _metadata(self, project: Project, name: str, licence: str) -> str:
        # An empty split cannot be loaded, so only those with documents are listed.
        files = [
            {"split": split.replace("dev", "validation"), "path": f"{split}.json"} for split in self.splits
        ]
        fields = {key: kind for key, kind in _RECORD.items() if key != PROVENANCE_KEY or self.provenance}
        metadata = {
            "pretty_name": f"{project.name} {name}",
            "license": licence.lower() if licence.lower() in LICENCES else "other",
            "task_categories": ["token-classification"],
            "configs": [{"config_name": "default", "data_files": files}],
            "dataset_info": {"features": _features(fields)},
        }
        return "".join(f"{key}: {json.dumps(value)}\n" for key, value in metadata.items())  # JSON is YAML

    def _origins(self, whole: Statistics) -> str:
        rows: list[list[Cell]] = [
            [title, self.origins[key], self.origins[key] / max(whole.events, 1)]
            for key, title in _ORIGINS.items()
        ]
        return Table("", ["Origin", "Events", "Proportion"], rows).markdown()


def _parts(event: Event) -> tuple[object, object]:
    """An edited event still has its trigger, or its arguments."""
    return event.trigger, frozenset((each.role, each.offsets, each.nugget_type) for each in event.arguments)


def _features(fields: Mapping[str, Any]) -> list[dict[str, Any]]:
    def feature(kind: Any) -> dict[str, Any]:
        if isinstance(kind, list):
            return {"list": kind[0] if isinstance(kind[0], str) else _features(kind[0])}
        return {"struct": _features(kind)} if isinstance(kind, dict) else {"dtype": kind}

    return [{"name": name, **feature(kind)} for name, kind in fields.items()]


def _agreement(project: Project) -> str:
    if not (agreement := overall(project)):
        return "Not measured: no document was annotated by two people independently."
    scores = [(f"{name} (F1, %)", score) for name, score in agreement.scores.items()]
    table = Table("", ["Measure", "Value"], [*scores, ("Cohen's kappa on event types", agreement.kappa)])
    documents = f"the {agreement.documents:,} documents that several people labelled blind"
    return f"Pairwise, over {documents}, before adjudication.\n\n{table.markdown()}"
