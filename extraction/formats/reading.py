"""The one way in: files, folders or zip archives to documents, with an account of all that was left out."""

import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

import msgspec
from msgspec import Struct

from extraction.errors import InputError
from extraction.events import SCIEVENTS, Document, Schema
from extraction.formats import brat, text
from extraction.formats.choices import check_applied, check_options
from extraction.formats.detection import NoRecords, UnknownFormat, detect
from extraction.formats.files import STANDOFF_SUFFIXES, File, find_files
from extraction.formats.records import Abstract, Entries, LeftOut, Options, Parsed, Source, text_id
from extraction.formats.report import Report
from extraction.formats.split_names import folders_with_splits, named_split

__all__ = ["Options", "Reading", "Record", "read"]

_NO_ABSTRACT = re.compile(
    r"\[?(no abstract( available)?|abstract not available)\.?\]?|n/?a|null|none|nan|\W*", re.IGNORECASE
)


class Record(Struct):
    document: Document
    source: Source
    """Shared by the records of a file; complete only once that file has been read to its end."""
    file: str
    place: str

    @property
    def split(self) -> str | None:
        return self.source.split


class Reading:
    """Iterate once for the records; `report` fills as they come."""

    def __init__(self, files: list[File], options: Options, schema: Schema) -> None:
        self.report = Report()
        self.size = sum(file.size for file in files)
        self._files, self._options, self._schema = files, options, schema
        self._folders: dict[tuple[PurePosixPath, str], Source] = {}
        self._stems = Counter[str]()
        self._current: File | None = None
        self._source = Source("")
        self._finished = 0

    @property
    def position(self) -> int:
        """How many of the `size` bytes have been read."""
        return self._finished + (self._current.position if self._current else 0)

    @property
    def ontology(self) -> Schema | None:
        """The first `ontology.json` among the files read so far."""
        return next((source.schema for source in self.report.sources if source.schema), None)

    def documents(self) -> list[Document]:
        return [record.document for record in self]

    def leave_out(self, record: Record, reason: str) -> None:
        self.report.left_out.append(LeftOut(record.place, reason, file=record.file))

    def __iter__(self) -> Iterator[Record]:
        for file, annotations in _with_annotations(self._files):
            self._current, self._source = file, Source(str(file.name))
            file.given_encoding = self._options.encoding
            for entry in self._guarded(file, annotations):
                file.record_bytes = 0
                if not isinstance(entry, LeftOut):
                    entry = _checked(entry)
                if isinstance(entry, LeftOut):
                    entry.file = entry.file or str(file.name)
                    if entry.broken and not self._options.skip_broken:
                        raise InputError(str(entry))
                    self.report.left_out.append(entry)
                else:
                    self._source.documents += 1
                    if entry.document.events and not self._source.annotated:
                        self._source.annotated = True
                        self._source.split, _ = named_split(PurePosixPath(self._source.name))
                    yield Record(entry.document, self._source, str(file.name), entry.place)
            self._current = None
            self._finished += sum(each.size for each in (file, *annotations))
        check_applied(self._options, self.report)

    def _guarded(self, file: File, annotations: Sequence[File]) -> Entries:
        """A file's entries. A fault that ends its reading comes last, as a broken one."""
        try:
            yield from self._brat(file, annotations) if annotations else self._single(file)
        except UnknownFormat as error:
            yield LeftOut("", str(error), broken=file.named and not isinstance(error, NoRecords))
        except InputError as error:
            yield LeftOut("", f"{error}", broken=True)
        except UnicodeError:
            yield _undecodable(next((each for each in annotations if each.undecodable_line()), file))
        except (zipfile.BadZipFile, zlib.error, NotImplementedError, EOFError) as error:
            yield LeftOut("", f"the archive is damaged or packed in an unknown way ({error})", broken=True)

    def _single(self, file: File) -> Entries:
        if file.suffix in STANDOFF_SUFFIXES:
            yield LeftOut("", "brat annotations that belong to no .txt file")
            return
        format_ = detect(file, self._options)
        if format_ is text:
            self._use_folder(file, text.NAME)
            yield from text.read(file, self._source, self._options, self._file_id(file))
            return
        source = self._source
        source.format, source.split = format_.NAME, self._sure_split(file.name)
        self.report.sources.append(source)
        empty = True
        for entry in format_.read(file, source, self._options):
            empty = False
            yield entry
        if "encoding" in vars(file) and _encoding_name(file) != "UTF-8":
            source.encoding = _encoding_name(file)
        if empty and not source.schema:
            yield LeftOut("", "it holds no records")

    def _brat(self, file: File, annotations: Sequence[File]) -> Entries:
        self._use_folder(file, brat.NAME)
        for each in annotations:
            each.given_encoding = self._options.encoding
        schema = self.ontology or self._schema
        yield Parsed("", brat.read_document(self._file_id(file), file, annotations, self._source, schema))

    def _use_folder(self, file: File, format_name: str) -> None:
        """Formats with one document a file are accounted for by folder."""
        loose = PurePosixPath("the chosen files") if format_name == brat.NAME else file.name
        folder = file.name.parent if file.name.parent.name else loose
        if (folder, format_name) not in self._folders:
            source = Source(str(folder), format_name, split=self._sure_split(folder))
            self._folders[folder, format_name] = source
            self.report.sources.append(source)
        self._source = self._folders[folder, format_name]

    def _file_id(self, file: File) -> str:
        """A file's name without its ending, numbered if it recurs. Its folder may be named after a person."""
        stem = unquote(file.name.stem)
        self._stems[stem] += 1
        return stem if self._stems[stem] == 1 else f"{stem}~{self._stems[stem]}"

    def _sure_split(self, path: PurePosixPath) -> str | None:
        """Until it shows events, `test.ris` may be a mere trial; but not beside `train.ris`."""
        split, folder = named_split(path)
        return split if split and folder in self._folders_with_splits else None

    @cached_property
    def _folders_with_splits(self) -> set[tuple[str, ...]]:
        return folders_with_splits(file.name for file in self._files)


def read(
    paths: Iterable[Path | str | File], options: Options | None = None, schema: Schema = SCIEVENTS
) -> Reading:
    """`schema` only helps to read brat's numbered roles; nothing is validated against it."""
    options = options or Options()
    check_options(options)
    return Reading(find_files(paths), options, schema)


def _with_annotations(files: list[File]) -> Iterator[tuple[File, list[File]]]:
    """Each file, with the standoff files that annotate it. A `.ann` replaces `.a1` and `.a2`."""
    by_name = {(file.name.with_suffix(""), file.suffix): file for file in files}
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


def _undecodable(file: File) -> LeftOut:
    reason = (
        f"it is not valid {_encoding_name(file)}; save it as UTF-8, or read it on its own and name its encoding "
        "(--encoding, or encoding in the preview and the API), such as cp1252 for Excel on Western Windows"
    )
    return LeftOut(file.undecodable_line(), reason, broken=True, file=str(file.name))


def _encoding_name(file: File) -> str:
    return file.encoding.upper().removesuffix("-SIG")


def _checked(entry: Abstract | Parsed) -> Parsed | LeftOut:
    try:
        if isinstance(entry, Abstract):
            if _NO_ABSTRACT.fullmatch(entry.text):
                return LeftOut(entry.place, "it has no abstract")
            fields: dict[str, Any] = {"title": entry.title, "venue": entry.venue, "year": entry.year}
            document = Document.from_text(entry.doc_id or text_id(entry.text), entry.text, **fields)
        else:
            document = entry.document
        if not document.tokens:
            return LeftOut(entry.place, "it has no abstract")
        if "\0" in "".join([document.doc_id, document.title, document.venue, document.text]):
            raise InputError("it holds a NUL character, which no text does")
        if not 0 <= (document.year or 0) <= 9999:
            raise InputError(f"{document.year} is not a year")
        msgspec.msgpack.encode(document)
    except InputError as error:
        return LeftOut(entry.place, str(error), broken=True)
    except (UnicodeEncodeError, OverflowError):
        return LeftOut(entry.place, "it holds half a surrogate pair, or a number beyond 64 bits", broken=True)
    return Parsed(entry.place, document)
