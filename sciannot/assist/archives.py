"""Models as zip files in the shared storage, and as folders on the machine that runs them."""

import shutil
import time
import zipfile
import zlib
from collections.abc import Sequence
from math import inf
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from uuid import uuid4

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from filelock import FileLock

from extraction.errors import InputError
from extraction.identity import record_seen
from extraction.models import CARD
from sciannot.assist.models import ModelVersion

MOST_BYTES = 2**30
MOST_FILES = 50

_SUFFIXES = {".json", ".safetensors", ".txt", ".model"}


def new_name(project_id: int) -> str:
    return f"models/{project_id}/{uuid4().hex}.zip"


def store(project_id: int, folder: Path, seen: Sequence[str]) -> str:
    """Put a model's folder into the storage, and return its name there."""
    record_seen(folder, seen)
    with TemporaryFile(dir=folder.parent) as file:
        with zipfile.ZipFile(file, "w") as archive:
            for path in sorted(folder.iterdir()):
                if path.is_file():
                    archive.write(path, path.name)
        return default_storage.save(new_name(project_id), File(file))


def unpack(name: str, folder: Path, *, ours: bool = False) -> None:
    """Write out the data files that lie beside the archive's model card. No path in it is followed."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with default_storage.open(name) as file, zipfile.ZipFile(file) as archive:
            for member in _members(archive, inf if ours else MOST_BYTES):
                target = folder / PurePosixPath(member.filename).name
                with archive.open(member) as source, target.open("wb") as copy:
                    shutil.copyfileobj(source, copy)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
        raise InputError(f"The model is not a readable zip file: {error}") from error


def _members(archive: zipfile.ZipFile, most_bytes: float) -> list[zipfile.ZipInfo]:
    paths = {member: PurePosixPath(member.filename) for member in archive.infolist() if not member.is_dir()}
    places = {path.parent for path in paths.values() if path.name == CARD}
    if len(places) != 1:
        raise InputError(f"The zip file must hold one model, with its {CARD}; it holds {len(places)}.")
    members = [member for member, path in paths.items() if path.parent in places and path.suffix in _SUFFIXES]
    # zipfile reads no more of a member than its stated size.
    if sum(member.file_size for member in members) > most_bytes or len(members) > MOST_FILES:
        raise InputError(f"Once unpacked, the model is past the limit of 1 GB and {MOST_FILES} files.")
    return members


def folder_of(version: ModelVersion) -> Path:
    """The version's folder on this machine, fetched if need be."""
    folder = settings.HOME / "models" / PurePosixPath(version.archive).stem
    with FileLock(settings.HOME / "models.lock"):
        if not folder.is_dir():
            partial = folder.with_suffix(".partial")
            unpack(version.archive, partial, ours=True)
            partial.rename(folder)
        folder.touch()
    return folder


def tidy() -> None:
    """Drop this machine's copies of models that are out of use."""
    active = ModelVersion.objects.filter(active=True).values_list("archive", flat=True)
    in_use = {PurePosixPath(name).stem for name in active}
    with FileLock(settings.HOME / "models.lock"):
        for folder in settings.HOME.glob("models/*"):
            if folder.name not in in_use and folder.stat().st_mtime < time.time() - 24 * 3600:
                shutil.rmtree(folder)
