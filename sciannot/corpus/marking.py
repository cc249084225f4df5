"""Annotations as HTML, for the pages that only show them."""

from bisect import bisect_right
from collections.abc import Collection

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from extraction.events import Document, Nugget


def marked_text(
    content: Document, marked: Collection[int], start: int = 0, end: int | None = None
) -> SafeString:
    """The tokens from `start` up to `end` as written, with those in `marked` highlighted."""
    words, gaps = content.words, content.gaps
    parts = (
        escape(gaps[i] if i > start else "")
        + (format_html("<mark>{}</mark>", words[i]) if i in marked else escape(words[i]))
        for i in range(start, len(words) if end is None else end)
    )
    return mark_safe("".join(parts))


def marked_sentence(content: Document, nugget: Nugget) -> SafeString:
    """The sentence in which a nugget begins, with the nugget highlighted."""
    starts = [*content.sentence_starts, len(content.tokens)]
    place = bisect_right(starts, nugget[0])
    return marked_text(content, nugget, starts[place - 1], starts[place])
