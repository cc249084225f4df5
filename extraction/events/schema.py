"""Schemas, and the released `ontology.json` format that holds them."""

from collections.abc import Iterable
from string import ascii_lowercase
from typing import Any, Self

import msgspec
from msgspec import Struct

from extraction.errors import InputError
from extraction.events.event import LINK_PREFIX, Event
lazy from extraction.events.builtin import SCIEVENTS

DETAILS_KEY = "sciannot"

Roles = dict[str, tuple[str, ...]]
"""Each role's legal fillers: nugget types and "E-" with an event type. None listed means any."""


class Details(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What the released format has no place for. Each mapping is by type code."""

    names: dict[str, str] = {}
    nugget_names: dict[str, str] = {}
    environments: dict[str, str] = {}
    templates: dict[str, str] = {}
    keys: dict[str, str] = {}
    needs_argument: bool = False


class Schema(Struct, frozen=True):
    event_types: dict[str, Roles]
    nugget_types: tuple[str, ...] = ()
    details: Details = msgspec.field(default_factory=Details)

    @classmethod
    def from_ontology(cls, ontology: Any) -> Schema:
        """Read a parsed `ontology.json`. The released SciEvents file gives the built-in schema."""
        try:
            read = msgspec.convert(ontology, _Ontology)
        except msgspec.ValidationError as error:
            raise InputError(f"not an ontology: {error}") from error
        schema = cls(read.event_types, read.nugget_types or (), read.details or Details())
        schema.check()
        return SCIEVENTS if read.details is None and schema.same_rules(SCIEVENTS) else schema

    @classmethod
    def from_events(cls, events: Iterable[Event]) -> Self:
        """The narrowest schema that allows all these events."""
        seen: dict[str, dict[str, set[str | None]]] = {}
        for event in events:
            roles = seen.setdefault(event.type, {})
            for argument in event.arguments:
                roles.setdefault(argument.role, set()).add(argument.nugget_type)
                if argument.linked_type:
                    seen.setdefault(argument.linked_type, {})
        used = {filler for roles in seen.values() for fillers in roles.values() for filler in fillers}
        return cls(
            {
                code: {
                    role: () if None in fillers else tuple(sorted(filter(None, fillers)))
                    for role, fillers in roles.items()
                }
                for code, roles in seen.items()
            },
            tuple(sorted(filler for filler in used if filler and not filler.startswith(LINK_PREFIX))),
        )

    def to_ontology(self) -> dict[str, Any]:
        ontology: dict[str, Any] = {"nugget_types": list(self.nugget_types)} if self.nugget_types else {}
        ontology["event_types"] = {
            code: {role: list(fillers) for role, fillers in roles.items()}
            for code, roles in self.event_types.items()
        }
        if details := msgspec.to_builtins(self.details):
            ontology[DETAILS_KEY] = details
        return ontology

    def allows(self, event_type: str, role: str, nugget_type: str | None) -> bool:
        fillers = self.event_types.get(event_type, {}).get(role)
        if fillers is None:
            return False
        return nugget_type in fillers if fillers else nugget_type is None or self._knows(nugget_type)

    def same_rules(self, other: Schema) -> bool:
        """Whether both allow the same annotations, whatever their order and names."""
        return self._rules() == other._rules()

    def check(self) -> None:
        """Refuse a schema that contradicts itself."""
        if not self.event_types:
            raise InputError("the schema has no event type")
        roles = [role for roles in self.event_types.values() for role in roles]
        if not all(name.strip() for name in [*self.event_types, *self.nugget_types, *roles]):
            raise InputError("a type or role has no name")
        if len(set(self.nugget_types)) < len(self.nugget_types):
            raise InputError("a nugget type is listed twice")
        if any(code.startswith(LINK_PREFIX) for code in self.nugget_types):
            raise InputError(f"a nugget type cannot start with {LINK_PREFIX}, which marks a sub-event")
        for code, role, filler in self._rules()[1]:
            if filler and not self._knows(filler):
                raise InputError(f"role {role} of {code} takes {filler}, which the schema does not define")
        keys = list(self.details.keys.values())
        for key in keys:
            if len(key) != 1 or key not in ascii_lowercase:
                raise InputError(f"the key {key!r} is not one letter from a to z")
            if keys.count(key) > 1:
                raise InputError(f"two event types share the key {key!r}")

    def _knows(self, filler: str) -> bool:
        if filler.startswith(LINK_PREFIX):
            return filler.removeprefix(LINK_PREFIX) in self.event_types
        return filler in self.nugget_types

    def _rules(self) -> tuple[set[str], list[tuple[str, str, str]], set[str]]:
        allowed = {
            (code, role, filler)
            for code, roles in self.event_types.items()
            for role, fillers in roles.items()
            for filler in fillers or ("",)
        }
        return set(self.event_types), sorted(allowed), set(self.nugget_types)


class _Ontology(Struct):
    event_types: dict[str, Roles]
    nugget_types: tuple[str, ...] | None = None
    details: Details | None = msgspec.field(default=None, name=DETAILS_KEY)
