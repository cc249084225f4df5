"""The options and the progress bar that the commands for models share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click
lazy from tqdm import tqdm

PATH = click.Path(path_type=Path)

threads_option = click.option(
    "--threads", type=click.IntRange(1, 1024), help="By default, one for each core."
)
device_option = click.option("--device", help="Such as cpu or cuda:1. By default a GPU, if there is one.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")


@contextmanager
def progress_bar() -> Iterator[Callable[[float, str], None]]:
    """Gives a function that is told the share of the work that is done, and what is being done."""
    shape = "{percentage:3.0f}% {bar} {remaining} left  {desc}"
    with tqdm(total=1, bar_format=shape, disable=None, leave=False) as bar:

        def show(share: float, doing: str) -> None:
            bar.set_description_str(doing, refresh=False)
            bar.update(share - bar.n)

        yield show
