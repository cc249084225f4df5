"""The one way in: files, folders or zip archives to documents, with an account of all that was left out."""

import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from msgspec import Struct

from extraction.errors import InputError
from extraction.events import SCIEVENTS, Document, Schema
from extraction.formats import brat, text, xlsx
from extraction.formats.checking import checked
from extraction.formats.choices import check_applied, check_options
from extraction.formats.detection import NoRecords, UnknownFormat, detect
from extraction.formats.encoding import give_encodings, undecodable
from extraction.formats.files import STANDOFF_SUFFIXES, File, find_files, with_annotations
from extraction.formats.records import Entries, LeftOut, Options, Parsed, Source
from extraction.formats.report import Report
from extraction.formats.split_names import folders_with_splits, named_split

__all__ = ["Options", "Reading", "Record", "read"]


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
        for file, annotations in with_annotations(self._files):
            self._current, self._source = file, Source(str(file.name))
            for entry in self._guarded(file, annotations):
                file.record_bytes = 0
                if not isinstance(entry, LeftOut):
                    entry = checked(entry)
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
            yield LeftOut("", str(error), broken=True)
        except UnicodeError:
            yield undecodable(next((each for each in annotations if each.undecodable_line()), file))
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
        if format_ is not xlsx:
            self._note_encoding(file)
        self.report.sources.append(source)
        empty = True
        for entry in format_.read(file, source, self._options):
            empty = False
            yield entry
        if empty and not source.schema:
            yield LeftOut("", "it holds no records")

    def _brat(self, file: File, annotations: Sequence[File]) -> Entries:
        self._use_folder(file, brat.NAME)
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
        self._note_encoding(file)

    def _note_encoding(self, file: File) -> None:
        if file.encoding_name != "UTF-8":
            self._source.encoding = file.encoding_name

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
    files = find_files(paths)
    give_encodings(files, options.encoding)
    return Reading(files, options, schema)
