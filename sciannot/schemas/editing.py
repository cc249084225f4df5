"""The schema as a director edits it: rows that remember their old names, so that renames need no asking."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from extraction.errors import InputError
from extraction.events import LINK_PREFIX, Schema
from extraction.events.renames import Renames
from extraction.events.schema import Details, Roles


class RoleRow(Struct):
    """`fillers` are nugget types and "E-" with an event type, by old or new name. None means any."""

    name: str
    fillers: list[str] = []
    was: str = ""


class TypeRow(Struct):
    code: str
    name: str = ""
    was: str = ""


class EventTypeRow(TypeRow):
    environment: str = ""
    key: str = ""
    template: str = ""
    roles: list[RoleRow] = []


class SchemaRows(Struct):
    """`was` is a row's name in the present schema, and empty on a new row. Rows with one name are merged."""

    event_types: list[EventTypeRow]
    nugget_types: list[TypeRow] = []
    needs_argument: bool = False


def rows_of(schema: Schema) -> SchemaRows:
    details = schema.details
    return SchemaRows(
        [
            EventTypeRow(
                code,
                details.names.get(code, ""),
                code,
                details.environments.get(code, ""),
                details.keys.get(code, ""),
                details.templates.get(code, ""),
                [RoleRow(role, list(fillers), role) for role, fillers in roles.items()],
            )
            for code, roles in schema.event_types.items()
        ],
        [TypeRow(code, details.nugget_names.get(code, ""), code) for code in schema.nugget_types],
        details.needs_argument,
    )


def schema_from(rows: SchemaRows, old: Schema) -> tuple[Schema, Renames]:
    renames = Renames(
        _renamed((row.was, row.code) for row in rows.event_types),
        {row.was: found for row in rows.event_types if row.was and (found := _renamed_roles(row))},
        _renamed((row.was, row.code) for row in rows.nugget_types),
    )
    fillers = _filler_names(rows, old)
    event_types: dict[str, Roles] = {}
    for row in rows.event_types:
        roles = event_types.setdefault(row.code, {})
        for role in row.roles:
            legal = [name for filler in role.fillers if (name := fillers.get(filler, filler))]
            if role.fillers and not legal:
                raise InputError(f"Role {role.name} of {row.code} takes only types that you removed.")
            takes_any = not legal or roles.get(role.name) == ()
            roles[role.name] = () if takes_any else tuple(dict.fromkeys([*roles.get(role.name, ()), *legal]))
    # Of rows that merge, the one that keeps its name gives the details.
    types = sorted(rows.event_types, key=lambda row: row.was == row.code)
    nuggets = sorted(rows.nugget_types, key=lambda row: row.was == row.code)
    details = Details(
        names={row.code: row.name for row in types if row.name},
        nugget_names={row.code: row.name for row in nuggets if row.name},
        environments={row.code: row.environment for row in types if row.environment},
        templates={row.code: _template(row) for row in types if row.template},
        keys={row.code: row.key.lower() for row in types if row.key},
        needs_argument=rows.needs_argument,
    )
    schema = Schema(event_types, tuple(dict.fromkeys(row.code for row in rows.nugget_types)), details)
    schema.check()
    renames.check(old, schema)
    return schema, renames


def _renamed(names: Iterable[tuple[str, str]]) -> dict[str, str]:
    return {was: now for was, now in names if was and was != now}


def _renamed_roles(row: EventTypeRow) -> dict[str, str]:
    return _renamed((role.was, role.name) for role in row.roles)


def _template(row: EventTypeRow) -> str:
    names = _renamed_roles(row)
    return re.sub(r"(?<=\{)[^{}]+(?=\})", lambda slot: names.get(slot[0], slot[0]), row.template)


def _filler_names(rows: SchemaRows, old: Schema) -> dict[str, str]:
    """What each filler of the old schema is called now; empty if it has gone."""
    prefixed = [("", row) for row in rows.nugget_types] + [(LINK_PREFIX, row) for row in rows.event_types]
    names = dict.fromkeys([*old.nugget_types, *(LINK_PREFIX + code for code in old.event_types)], "")
    names |= {prefix + row.code: prefix + row.code for prefix, row in prefixed}
    return names | {prefix + row.was: prefix + row.code for prefix, row in prefixed if row.was}


def describe_change(old: Schema, new: Schema, renames: Renames) -> list[str]:
    """The difference between two schemas, in sentences."""
    lines = [
        *_names("event type", old.event_types, new.event_types, renames.event_types),
        *_names("nugget type", old.nugget_types, new.nugget_types, renames.nugget_types),
    ]
    for was, roles in old.event_types.items():
        code = renames.event_types.get(was, was)
        if code in new.event_types:
            renamed = renames.roles.get(was, {})
            lines += _names(f"{code} role", roles, new.event_types[code], renamed)
            for role, before in roles.items():
                after = new.event_types[code].get(renamed.get(role, role))
                if after is not None and set(after) != {renames.filler(filler) for filler in before}:
                    lines.append(
                        f"{code} role {renamed.get(role, role)} takes {', '.join(after) or 'any nugget'}."
                    )
    if _details_differ(old, new, renames):
        lines.append("Names, environments, templates, keys or the need for an argument change.")
    return list(dict.fromkeys(lines))


def _details_differ(old: Schema, new: Schema, renames: Renames) -> bool:
    """Only among the types that both have."""
    before, after = old.details, new.details
    events = [
        (was, now) for was in old.event_types if (now := renames.event_types.get(was, was)) in new.event_types
    ]
    nuggets = [(was, now) for was in old.nugget_types if (now := renames.filler(was)) in new.nugget_types]
    kept = dict.fromkeys(("names", "environments", "templates", "keys"), events) | {"nugget_names": nuggets}
    return before.needs_argument != after.needs_argument or any(
        getattr(before, field).get(was) != getattr(after, field).get(now)
        for field, codes in kept.items()
        for was, now in codes
    )


def _names(what: str, old: Iterable[str], new: Iterable[str], renames: dict[str, str]) -> Iterator[str]:
    carried = [renames.get(name, name) for name in old]
    for was, now in zip(old, carried, strict=True):
        if now not in new:
            yield f"The {what} {was} is removed."
        elif now != was:
            yield f"The {what} {was} is {'merged into' if carried.count(now) > 1 else 'renamed to'} {now}."
    yield from (f"The {what} {name} is added." for name in new if name not in carried)
