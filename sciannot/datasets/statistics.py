"""A project's statistics, from the index."""

from collections import Counter

import numpy as np

from extraction.events.statistics import Counts, Statistics
from sciannot.accounts.models import User
from sciannot.corpus.models import Document
from sciannot.datasets.index import FORMS_SHIFT, LABEL_SHIFT, LENGTH_MASK, labels_by_id
from sciannot.datasets.selection import Filters, columns, entries, unpacked
from sciannot.projects.models import Project
from sciannot.workflow.visibility import blind_documents


def project_statistics(project: Project, user: User, filters: Filters) -> Statistics:
    """Of the accepted documents, unless `filters` names another state."""
    chosen = entries(project, filters, Document.State.ACCEPTED).exclude(pk__in=blind_documents(project, user))
    counts, numbers = Counts(), Counter[int]()
    for sentences, tokens, covered, kinds in columns(chosen, "sentences", "tokens", "covered", "kinds"):
        counts += Counts(len(kinds), sum(sentences), sum(tokens), sum(covered))
        distinct, times = np.unique(unpacked(kinds), return_counts=True)
        numbers.update(dict(zip(distinct.tolist(), times.tolist(), strict=True)))
    labels = labels_by_id(project)  # read last, so that it knows every label above
    for number, count in numbers.items():
        counts.kinds[labels[number >> LABEL_SHIFT], number >> FORMS_SHIFT & 0xFF, number & LENGTH_MASK] += (
            count
        )
    return counts.statistics()
