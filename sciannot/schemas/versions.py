"""A schema's chain of versions."""

import json
from collections.abc import Sequence

import msgspec

from extraction.errors import InputError
from extraction.events import Event, Schema
from extraction.events.renames import Renames
from sciannot.accounts.models import User
from sciannot.schemas.models import SchemaVersion


def new_version(
    schema: Schema,
    author: User | None,
    parent: SchemaVersion | None = None,
    renames: Renames | None = None,
    note: str = "",
) -> SchemaVersion:
    schema.check()
    return SchemaVersion.objects.create(
        number=parent.number + 1 if parent else 1,
        parent=parent,
        ontology=json.dumps(schema.to_ontology()),
        renames=msgspec.to_builtins(renames or Renames()),
        note=note,
        author=author,
    )


def lineage(version: SchemaVersion) -> list[SchemaVersion]:
    """The version and all before it, newest first."""
    versions = [version]
    while parent := versions[-1].parent:
        versions.append(parent)
    return versions


def numbered(current: SchemaVersion, number: int) -> SchemaVersion:
    for version in lineage(current):
        if version.number == number:
            return version
    raise InputError(f"The schema has no version {number}.")


def renames_since(written_under: int, current: SchemaVersion) -> list[Renames]:
    """The renames, oldest first, that lead from the version with the id `written_under` to `current`."""
    steps: list[Renames] = []
    version: SchemaVersion | None = current
    while version and version.pk > written_under:
        steps.insert(0, msgspec.convert(version.renames, Renames))
        version = version.parent
    return steps


def upgraded(events: Sequence[Event], written_under: int, current: SchemaVersion) -> tuple[Event, ...]:
    """Events that were written under an earlier version, in the names of `current`."""
    for renames in renames_since(written_under, current):
        events = renames.events(events)
    return tuple(events)
