"""The files behind a list of paths: folders are walked, and zip archives are read without unpacking."""

import io
import json
import os
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from operator import attrgetter
from pathlib import Path, PurePosixPath
from typing import IO, Any

from extraction.errors import InputError
from extraction.events import MAX_TOKENS

MAX_BYTES = 2**30
STANDOFF_SUFFIXES = (".ann", ".a1", ".a2")
_RECORD_BYTES = 2**25
_HEAD_BYTES = 2**16


@dataclass(eq=False)
class File:
    """`name` starts at the path that the user gave; `named` is false for what was found inside one."""

    name: PurePosixPath
    size: int
    opener: Callable[[], IO[bytes]]
    named: bool = True
    given_encoding: str | None = None
    stream: IO[bytes] | None = None
    record_bytes: int = 0
    """How much text has been read since the last record came of it."""

    @classmethod
    def of_bytes(cls, name: str, content: bytes) -> File:
        return cls(PurePosixPath(name), len(content), partial(io.BytesIO, content))

    def open(self) -> IO[bytes]:
        self.stream = self.opener()
        return self.stream

    def text(self) -> io.TextIOWrapper:
        """The text, with its line ends as they are."""
        return io.TextIOWrapper(io.BufferedReader(_Bounded(self)), self.encoding, newline="")

    def start(self, size: int) -> bytes:
        with self.opener() as stream:
            return stream.read(size)

    @property
    def position(self) -> int:
        """How many bytes have been read."""
        if self.stream is None:
            return 0
        return self.size if self.stream.closed else self.stream.tell()

    @cached_property
    def encoding(self) -> str:
        """What the first bytes say; else the one given; else UTF-8.

        Nothing is guessed: a few accents in English prose fit a dozen code pages.
        """
        marked = json.detect_encoding(self.start(4))
        return self.given_encoding if self.given_encoding and marked == "utf-8" else marked

    @property
    def encoding_name(self) -> str:
        return self.encoding.upper().removesuffix("-SIG")

    @property
    def head(self) -> str:
        """The start of the text."""
        return self.start(_HEAD_BYTES).decode(self.encoding, "replace")

    def undecodable_line(self) -> str:
        with io.TextIOWrapper(self.opener(), self.encoding, "replace") as lines:
            return next((f"line {number}" for number, line in enumerate(lines, 1) if "\ufffd" in line), "")

    @property
    def suffix(self) -> str:
        return self.name.suffix.lower()


class _Bounded(io.RawIOBase):
    """A file's bytes, refused once one record has no end in sight."""

    def __init__(self, file: File) -> None:
        self._file, self._stream = file, file.open()
        file.record_bytes = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        check_record_size(self._file.record_bytes)
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self._file.record_bytes += len(data)
        return len(data)

    def close(self) -> None:
        self._stream.close()
        super().close()


def find_files(paths: Iterable[Path | str | File]) -> list[File]:
    """Every file once, those of a folder before those of its subfolders."""
    files: list[File] = []
    seen: set[str] = set()
    for given in paths:
        for file in [given] if isinstance(given, File) else _on_disk(Path(given), seen):
            files += _members(file) if _is_archive(file) else [file]
    return files


def with_annotations(files: list[File]) -> Iterator[tuple[File, list[File]]]:
    """Each file, with the standoff files that annotate it. A `.ann` replaces `.a1` and `.a2`."""
    by_name = {(str(file.name).removesuffix(file.name.suffix), file.suffix): file for file in files}
    groups: dict[File, list[File]] = {}
    for (stem, suffix), file in by_name.items():
        if suffix == ".txt":
            suffixes = [".ann"] if (stem, ".ann") in by_name else [".a1", ".a2"]
            groups[file] = [by_name[stem, each] for each in suffixes if (stem, each) in by_name]
    taken = {each for group in groups.values() for each in group}
    # An ontology is read first, because brat's roles are read by it.
    for file in sorted(files, key=lambda file: file.name.name != "ontology.json"):
        if file not in taken:
            yield file, groups.get(file, [])


def check_record_size(size: int) -> None:
    """Every reader holds a whole record in memory."""
    if size > _RECORD_BYTES:
        raise InputError(
            f"one record is over {_RECORD_BYTES // 2**20} MB, and the limit of a document is {MAX_TOKENS:,} "
            "tokens; if it is a JSON object around many, write an array or JSON Lines instead"
        )


def check_unpacked_size(archive: zipfile.ZipFile) -> None:
    """zipfile never yields more than a member declares, so the declared sizes bound the work."""
    size = sum(member.file_size for member in archive.infolist())
    if size > MAX_BYTES:
        raise InputError(f"it unpacks to {size / 2**30:.1f} GB, and the limit is 1 GB")


def _on_disk(path: Path, seen: set[str]) -> Iterator[File]:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    path = path.absolute() if path.name not in ("", "..") else path.resolve()
    if path.is_dir():
        found = list(_walked(path, PurePosixPath(path.name)))
    elif not path.is_file():
        raise InputError(f"{path}: not a regular file; save it as one first")
    else:
        suffixes = (*sorted(STANDOFF_SUFFIXES), ".txt") if path.suffix in STANDOFF_SUFFIXES else ()
        beside = [each for suffix in suffixes if (each := path.with_suffix(suffix)).is_file()]
        found = [(str(each), PurePosixPath(each.name)) for each in beside or [path]]
    for place, name in found:
        if place not in seen:
            seen.add(place)
            on_disk = Path(place)
            yield File(name, on_disk.stat().st_size, partial(_binary, on_disk), named=place == str(path))


def _binary(path: Path) -> IO[bytes]:
    return path.open("rb")


def _walked(folder: Path | str, name: PurePosixPath) -> Iterator[tuple[str, PurePosixPath]]:
    """Each file's place on disk and its name. `rglob` with `relative_to` is several times slower."""
    with os.scandir(folder) as listing:
        entries = sorted((each for each in listing if not is_hidden([each.name])), key=attrgetter("name"))
    yield from ((each.path, name / each.name) for each in entries if each.is_file())
    for each in entries:
        if each.is_dir(follow_symlinks=False):
            yield from _walked(each.path, name / each.name)


def is_hidden(parts: Iterable[str]) -> bool:
    return any(part == "__MACOSX" or (part.startswith(".") and part != "..") for part in parts)


def _is_archive(file: File) -> bool:
    """Office files are zips too; they are told by their list of content types."""
    if file.suffix in (".txt", *STANDOFF_SUFFIXES) and not file.named:
        return False
    if file.start(4) not in (b"PK\x03\x04", b"PK\x05\x06"):
        return False
    try:
        with file.opener() as stream, zipfile.ZipFile(stream) as archive:
            return not {"[Content_Types].xml", "mimetype"} & set(archive.namelist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise InputError(f"{file.name}: the zip archive is damaged or cut short ({error})") from error


def _members(file: File) -> list[File]:
    archive = zipfile.ZipFile(file.open())
    try:
        check_unpacked_size(archive)
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from error
    members = []
    for member in archive.infolist():
        inner = PurePosixPath(member.filename.replace("\\", "/").lstrip("/"))
        if member.header_offset < 0:
            raise InputError(f"{file.name}: the zip archive is damaged: part of it is missing")
        if member.flag_bits & 1:
            raise InputError(f"{file.name}: the archive is protected by a password")
        if not member.is_dir() and not is_hidden(inner.parts):
            members.append(
                File(file.name / inner, member.file_size, partial(archive.open, member), named=False)
            )
    return sorted(members, key=lambda each: (each.name.parts[:-1], each.name.name))
