"""What every record must be, whatever its format, to become a document."""

import re
from typing import Any

import msgspec

from extraction.errors import InputError
from extraction.events import Document
from extraction.formats.records import NO_ABSTRACT, Abstract, LeftOut, Parsed, text_id

_PLACEHOLDER = re.compile(
    r"\[?(no abstract( available)?|abstract not available)\.?\]?|n/?a|null|none|nan|\W*", re.IGNORECASE
)


def checked(entry: Abstract | Parsed) -> Parsed | LeftOut:
    try:
        if isinstance(entry, Abstract):
            if _PLACEHOLDER.fullmatch(entry.text):
                return LeftOut(entry.place, NO_ABSTRACT)
            fields: dict[str, Any] = {"title": entry.title, "venue": entry.venue, "year": entry.year}
            document = Document.from_text(entry.doc_id or text_id(entry.text), entry.text, **fields)
        else:
            document = entry.document
        if not document.tokens:
            return LeftOut(entry.place, NO_ABSTRACT)
        if "\0" in "".join([document.doc_id, document.title, document.venue, document.text]):
            raise InputError("it holds a NUL character, which no text does")
        if not 0 <= (document.year or 0) <= 9999:
            raise InputError(f"{document.year} is not a year")
        msgspec.msgpack.encode(document)
    except InputError as error:
        return LeftOut(entry.place, str(error), broken=True)
    except UnicodeEncodeError, OverflowError:
        return LeftOut(entry.place, "it holds half a surrogate pair, or a number beyond 64 bits", broken=True)
    return Parsed(entry.place, document)
