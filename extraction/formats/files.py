"""The files behind a list of paths: folders are walked, and zip archives are read without unpacking."""

import io
import json
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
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
    def of_bytes(cls, name: str, content: bytes) -> "File":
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
    seen: set[Path] = set()
    for given in paths:
        for file in [given] if isinstance(given, File) else _on_disk(Path(given), seen):
            files += _members(file) if _is_archive(file) else [file]
    return files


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


def _on_disk(path: Path, seen: set[Path]) -> Iterator[File]:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    path = path.absolute() if path.name not in ("", "..") else path.resolve()
    if path.is_dir():
        found = [p for p in path.rglob("*") if p.is_file() and not is_hidden(p.relative_to(path).parts)]
    elif not path.is_file():
        raise InputError(f"{path}: not a regular file; save it as one first")
    elif path.suffix in STANDOFF_SUFFIXES:
        found = [p for suffix in (".txt", *STANDOFF_SUFFIXES) if (p := path.with_suffix(suffix)).is_file()]
    else:
        found = [path]
    for each in sorted(found, key=lambda p: (p.parts[:-1], p.name)):
        if each not in seen:
            seen.add(each)
            name = PurePosixPath(each.relative_to(path.parent).as_posix())
            yield File(name, each.stat().st_size, partial(_binary, each), named=each == path)


def _binary(path: Path) -> IO[bytes]:
    return path.open("rb")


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
