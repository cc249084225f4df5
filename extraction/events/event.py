from typing import Any

from msgspec import Struct

lazy from extraction.events.document import Document

MAX_EVENTS = 1000
LINK_PREFIX = "E-"

Nugget = tuple[int, ...]
"""Token indices in reading order. They may jump and run backwards, so never sort them."""


class Argument(Struct, frozen=True, omit_defaults=True, gc=False):
    """A role and its filler: a nugget, or the trigger of a sub-event if `nugget_type` starts with "E-"."""

    role: str
    offsets: Nugget
    nugget_type: str | None = None
    event_id: str | None = None
    confidence: float | None = None
    extra: dict[str, Any] | None = None
    """Keys of the source file that mean nothing to us, kept to be written back."""

    @property
    def linked_type(self) -> str | None:
        """The sub-event's type, or None for a plain nugget."""
        if self.nugget_type and self.nugget_type.startswith(LINK_PREFIX):
            return self.nugget_type.removeprefix(LINK_PREFIX)
        return None


class Event(Struct, frozen=True, omit_defaults=True, gc=False):
    type: str
    trigger: Nugget
    arguments: tuple[Argument, ...] = ()
    id: str | None = None
    confidence: float | None = None
    extra: dict[str, Any] | None = None

    @property
    def fillers(self) -> set[tuple[str, Nugget, str | None]]:
        """What the arguments say, whatever their order and ids: role, offsets and nugget type."""
        return {(a.role, a.offsets, a.nugget_type) for a in self.arguments}

    def name(self, document: Document | None) -> str:
        """For a message: PRP “propose”."""
        return f"{self.type} {phrase(self.trigger, document)}"


def phrase(nugget: Nugget, document: Document | None) -> str:
    """A nugget's words for a message, or its offsets where the words are not known."""
    if document and nugget and all(0 <= offset < len(document.tokens) for offset in nugget):
        return f"“{document.wording(nugget)}”"
    return str(list(nugget))
