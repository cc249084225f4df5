"""`./run bench NAME`: run one benchmark, and fail if it misses a target."""

from importlib import import_module
from pathlib import Path

import click

from benchmarks.figures import Figures

HERE = Path(__file__).resolve().parent
NAMES = sorted(path.stem for path in HERE.glob("*.py") if "\ndef run(shared" in path.read_text())


@click.command()
@click.argument("name", type=click.Choice(NAMES))
@click.argument(
    "shared",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    default=HERE.parent.parent / "shared",
)
def main(name: str, shared: Path) -> None:
    """Print each figure of the benchmark NAME beside its target. The corpora are read from SHARED/data."""
    figures = Figures()
    import_module(f"benchmarks.{name}").run(shared, figures)
    if figures.missed:
        raise click.ClickException(f"Missed: {'; '.join(figures.missed)}")


main(prog_name="./run bench")
