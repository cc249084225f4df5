"""A backup: one zip file with a manifest, the rows of every table, and the stored files."""

import errno
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

import msgspec
from django.conf import settings
from django.core.exceptions import SuspiciousFileOperation
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.files.utils import validate_file_name
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from extraction.errors import InputError
from sciannot.backups import tables
from sciannot.server.storage import stored_names

MANIFEST, TABLES, FILES = "sciannot-backup.json", "tables/", "files/"
SPARE_BYTES = 50 * 2**20
"""A backup stops rather than leave less on the disk, which annotators' saves may need."""
_DAMAGE = (BadZipFile, EOFError, KeyError, OSError, RuntimeError, ValueError, zlib.error)
"""All that `zipfile` raises on a damaged file."""


class Manifest(msgspec.Struct):
    format: Literal[1]
    taken_at: datetime
    migrations: list[tables.Migration]
    # How many other members there are: a zip's list of them has no checksum.
    members: int


def write_backup(path: Path) -> None:
    """Copy the installation as it stands at one moment, while it runs. `path` appears whole or not at all."""
    if path.is_file() and path.stat().st_size and not _is_backup(path):
        raise InputError(f"{path} exists and is no backup, so it is left alone.")
    if path.resolve().is_relative_to(settings.MEDIA_ROOT):
        raise InputError(f"A backup in {settings.MEDIA_ROOT} would copy itself. Choose another folder.")
    with TemporaryDirectory(dir=path.parent, prefix=f".{path.name}.", suffix=".partial") as folder:
        partial = Path(folder, path.name)
        partial.touch(mode=0o600)
        with partial.open("wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive, tables.snapshot():
                _fill(archive, path)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)


def _is_backup(path: Path) -> bool:
    with suppress(*_DAMAGE), ZipFile(path) as archive:
        return MANIFEST in archive.namelist()
    return False


def _fill(archive: ZipFile, path: Path) -> None:
    taken_at, migrations = timezone.now(), tables.applied_migrations()
    # A file is stored before the row that names it, and never changes.
    for name in stored_names():
        with suppress(FileNotFoundError), default_storage.open(name) as source:
            _require_room(path, source.size)
            # Uncompressed: most are zip files themselves.
            with archive.open(ZipInfo(FILES + name), "w", force_zip64=True) as copy:
                shutil.copyfileobj(source, copy)
    for table in tables.tables_after(migrations):
        for number, batch in enumerate(tables.read_batches(table)):
            _require_room(path, len(batch))
            archive.writestr(f"{TABLES}{table._meta.db_table}/{number}.msgpack", batch)
    archive.writestr(
        MANIFEST, msgspec.json.encode(Manifest(1, taken_at, migrations, len(archive.namelist())))
    )


def _require_room(path: Path, size: int) -> None:
    if shutil.disk_usage(path.parent).free < size + SPARE_BYTES:
        raise OSError(errno.ENOSPC, "The disk has no room for this backup", str(path))


@contextmanager
def checked_backup(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """Open a backup, once all of it has been found intact and fit for this release."""
    try:
        with ZipFile(path) as archive:
            manifest = msgspec.json.decode(archive.read(MANIFEST), type=Manifest)
            if damaged := archive.testzip():
                raise BadZipFile(f"{damaged} is damaged")
            for name in archive.namelist():
                validate_file_name(name.removeprefix(FILES), allow_relative_path=True)
            if len(archive.namelist()) != manifest.members + 1:
                raise BadZipFile("its list of members is damaged")
    except (*_DAMAGE, msgspec.DecodeError, SuspiciousFileOperation) as error:
        raise InputError(f"{path} is not a whole SciAnnot backup: {error}. Nothing was changed.") from error
    if set(manifest.migrations) - set(MigrationLoader(None).disk_migrations):
        raise InputError(f"{path} comes from a later release of SciAnnot. Upgrade first.")
    with ZipFile(path) as archive:
        yield archive, manifest


def load_backup(archive: ZipFile, manifest: Manifest) -> None:
    """Replace the database and the stored files. Migrations since the backup remain to be applied."""
    names = archive.namelist()
    wanted = {name.removeprefix(FILES) for name in names if name.startswith(FILES)}
    for name in wanted:
        default_storage.delete(name)
        with archive.open(FILES + name) as source:
            default_storage.save(name, File(source))
    with tables.rebuilt(manifest.migrations) as empty:
        for table in empty:
            for name in names:
                if name.startswith(f"{TABLES}{table._meta.db_table}/"):
                    tables.write_batch(table, archive.read(name))
    for name in set(stored_names()) - wanted:
        default_storage.delete(name)
