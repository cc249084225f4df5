import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from extraction.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is complete."""
    if path.exists() and not path.is_file():  # such as /dev/stdout
        with path.open("wb") as file:
            yield file
        return
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}")
    with tempfile.TemporaryDirectory(dir=path.resolve().parent, prefix=".") as folder:
        draft = Path(folder, "draft")
        with draft.open("wb") as file:
            yield file
        draft.replace(path.resolve())
