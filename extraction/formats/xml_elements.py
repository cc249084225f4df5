"""Streaming XML for the formats built on it, with entities switched off."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from xml.etree.ElementTree import Element, ParseError, iterparse

import defusedxml.ElementTree

from extraction.errors import InputError
from extraction.formats.files import File

_PROLOGUE = re.compile(r"<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>", re.DOTALL)


def root_name(head: str) -> str | None:
    """The first element of a text that starts as XML does, without its prefix."""
    if not head.lstrip().startswith("<"):
        return None
    match = re.match(r"\s*<(?:[\w.-]+:)?([\w.-]+)[\s>/]", _PROLOGUE.sub("", head))
    return match[1] if match else None


def elements(file: File, *names: str) -> Iterator[tuple[Element, list[Element]]]:
    """Each complete element of these names with its ancestors, tags without namespaces. It is then freed."""
    ancestors: list[Element] = []
    try:
        # Entities are declared before the root, so only that far is read by defusedxml, whose parser is slow.
        with _opened(file) as stream:
            next(defusedxml.ElementTree.iterparse(stream, ("start",)))
        with _opened(file) as stream:
            for event, element in iterparse(stream, ("start", "end")):
                if event == "start":
                    element.tag = element.tag.rpartition("}")[2]
                    ancestors.append(element)
                    continue
                ancestors.pop()
                if element.tag in names:
                    yield element, ancestors
                    if ancestors:
                        ancestors[-1].remove(element)
    except ParseError as error:
        hint = "; or it is not in the encoding it declares: name its encoding" * ("token)" in str(error))
        raise InputError(f"the XML is not well formed: {error}{hint}") from error
    except defusedxml.DefusedXmlException as error:
        raise InputError("the XML declares entities, which are not read") from error
    except (LookupError, ValueError) as error:  # the parser knows no other multi-byte encoding than UTF
        raise UnicodeError from error


@contextmanager
def _opened(file: File) -> Iterator[Any]:
    with file.text() as text:
        # The parser reads the declared encoding from bytes. A byte-order mark or the user knows better.
        stream = text if file.given_encoding or file.encoding != "utf-8" else text.buffer
        stream.read(file.head.index("<"))  # XML allows nothing before `<?xml`
        yield stream


def text_at(element: Element, *paths: str) -> str:
    """All the text of the first path that has any, inline markup such as <i> or <sub> included."""
    for path in paths:
        found = element.find(path)
        if found is not None and (text := "".join(found.itertext()).strip()):
            return text
    return ""
