"""Carrying annotations from one schema to the next."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from extraction.errors import InputError
from extraction.events.event import LINK_PREFIX, Argument, Event
from extraction.events.links import explicit_links
from extraction.events.schema import Schema


class Renames(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Old names to new ones; two old names with one new name merge. `roles` is by the old event type."""

    event_types: dict[str, str] = {}
    roles: dict[str, dict[str, str]] = {}
    nugget_types: dict[str, str] = {}

    def check(self, old: Schema, new: Schema) -> None:
        _check("event type", self.event_types, list(old.event_types), list(new.event_types))
        _check("nugget type", self.nugget_types, old.nugget_types, new.nugget_types)
        for code, roles in self.roles.items():
            now = new.event_types.get(self.event_types.get(code, code), {})
            _check(f"{code} role", roles, list(old.event_types.get(code, {})), list(now))

    def filler(self, name: str) -> str:
        """The new name of a nugget type, or of "E-" with an event type."""
        if name.startswith(LINK_PREFIX):
            code = name.removeprefix(LINK_PREFIX)
            return LINK_PREFIX + self.event_types.get(code, code)
        return self.nugget_types.get(name, name)

    def role(self, event_type: str, name: str) -> str:
        return self.roles.get(event_type, {}).get(name, name)

    def argument(self, event_type: str, argument: Argument) -> Argument:
        role = self.role(event_type, argument.role)
        return replace(
            argument, role=role, nugget_type=argument.nugget_type and self.filler(argument.nugget_type)
        )

    def events(self, events: Sequence[Event]) -> tuple[Event, ...]:
        """The events under their new names: equal to `events` if none is touched."""
        if not (self.event_types or self.roles or self.nugget_types):
            return tuple(events)
        fillers = {*self.nugget_types, *(LINK_PREFIX + code for code in self.event_types)}

        def carried(event: Event) -> Event:
            named = event.type in self.event_types or event.type in self.roles
            touched = named or any(argument.nugget_type in fillers for argument in event.arguments)
            return self._event(event) if touched else event

        if all(carried(event) == event for event in events):
            return tuple(events)
        # After a merge, offsets and type may no longer tell which event a link means.
        return tuple(map(carried, explicit_links(events)))

    def _event(self, event: Event) -> Event:
        arguments: list[Argument] = []
        for argument in event.arguments:
            renamed = self.argument(event.type, argument)
            arguments.append(renamed)
            if arguments.count(renamed) > event.arguments.count(argument):
                arguments.pop()  # two merged roles held the same filler
        return replace(event, type=self.event_types.get(event.type, event.type), arguments=tuple(arguments))


def _check(what: str, names: dict[str, str], old: Sequence[str], new: Sequence[str]) -> None:
    for before, after in names.items():
        if before not in old:
            raise InputError(f"The {what} {before} cannot be renamed: the present schema does not have it.")
        if after not in new:
            raise InputError(f"The {what} {before} cannot become {after}: the new schema does not have that.")
