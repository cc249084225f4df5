"""The `sciannot` command. Each module here is one subcommand, and exposes it as `command`.

A module is imported only when its command is asked for, so those that work on files never load Django.
"""

import atexit
import gc
import os
import pkgutil
import sys
from importlib import import_module
from typing import Any

import click

from extraction.errors import InputError
lazy from sciannot.errors import OUTAGE, is_outage
lazy from sciannot.server.database import prepare_database


class Commands(click.Group):
    def _modules(self) -> dict[str, str]:
        names = (module.name for module in pkgutil.iter_modules(__path__))
        return {name.removesuffix("_"): name for name in names if not name.startswith("_")}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(self._modules())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = self._modules().get(cmd_name)
        return import_module(f"{__name__}.{module}").command if module else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise  # click ends quietly when the reader, such as `head`, has gone
        except OSError as error:
            message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            raise click.ClickException(message) from error
        except Exception as error:
            # Only a command that has loaded Django's side can meet a fault of the database.
            if "django.db" in sys.modules and is_outage(error):
                raise click.ClickException(f"{OUTAGE} ({' '.join(str(error).split())})") from error
            raise


@click.group(cls=Commands)
@click.version_option(package_name="sciannot")
def main() -> None:
    """Annotate, inspect and extract nested events in scientific abstracts."""
    # One document is more objects than the default of 700, at which an export spends a sixth of its time collecting.
    gc.set_threshold(20_000)
    atexit.register(_skip_last_collection)


def _skip_last_collection() -> None:
    """Among the objects of torch it would take a second."""
    gc.freeze()
    if "triton" in sys.modules:
        # Its bindings would list, after Python has ended, every object that was not collected.
        sys.stderr.flush()
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def database() -> None:
    """Set Django up and bring the database up to date. Call it before using any model."""
    prepare_database()
