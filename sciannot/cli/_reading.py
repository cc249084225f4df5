"""The arguments of the commands that read any format."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from extraction.formats.records import Options


def _columns(context: click.Context, parameter: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter('write FIELD=HEADER, such as abstract="Summary text"')
    return {field.lower(): header for field, _, header in (pair.partition("=") for pair in pairs)}


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command `paths` and `options`."""

    @click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
    @click.option(
        "--volume", "volumes", multiple=True, help="Read only these ACL Anthology volumes, such as main."
    )
    @click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="FIELD=HEADER",
        callback=_columns,
        help="The column that holds the abstract, title, id, year or venue.",
    )
    @click.option(
        "--encoding",
        help="For a file that is not UTF-8 or UTF-16: cp1252, or among several files a.csv=cp1252.",
    )
    @click.option("--paragraphs", is_flag=True, help="In plain text, an empty line starts a new abstract.")
    @click.option("--skip-broken", is_flag=True, help="Leave broken records out instead of stopping.")
    @wraps(command)
    def with_options(**arguments: Any) -> None:
        arguments["volumes"] = [name for names in arguments["volumes"] for name in names.split(",") if name]
        options = Options(**{name: arguments.pop(name) for name in Options.__struct_fields__})
        command(options=options, **arguments)

    return with_options
