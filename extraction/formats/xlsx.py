"""Excel workbooks. Every sheet that has a column of abstracts is read."""

import warnings
import zipfile
from xml.etree.ElementTree import ParseError

lazy from openpyxl import load_workbook
lazy from openpyxl.utils.escape import unescape

from extraction.errors import InputError
from extraction.formats.columns import cell_text
from extraction.formats.files import File, check_record_size, check_unpacked_size
from extraction.formats.records import Entries, Options, Source
from extraction.formats.rows import read_rows

NAME = "Excel workbook"


def is_workbook(file: File) -> bool:
    with file.opener() as stream, zipfile.ZipFile(stream) as archive:
        check_unpacked_size(archive)
        return "xl/workbook.xml" in archive.namelist()


def _check_rows(file: File) -> None:
    """openpyxl holds a whole row or shared string in memory, however long it is."""
    with file.opener() as stream, zipfile.ZipFile(stream) as archive:
        for name in archive.namelist():
            if name.startswith(("xl/worksheets/", "xl/sharedStrings")):
                with archive.open(name) as part:
                    size = 0
                    while piece := part.read(2**20):
                        size = 0 if b"row>" in piece or b"si>" in piece else size + len(piece)
                        check_record_size(size)


def read(file: File, source: Source, options: Options) -> Entries:
    _check_rows(file)
    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which are not read
    with file.open() as stream:
        try:
            for sheet in load_workbook(stream, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # exporters often declare a single cell
                place = f'sheet "{sheet.title}"'
                rows = (
                    (f"{place}, row {number}", [unescape(cell_text(cell)) for cell in cells])
                    for number, cells in enumerate(sheet.iter_rows(values_only=True), 1)
                )
                yield from read_rows(rows, source, options, place, ragged=True)
        except (KeyError, ValueError, TypeError, IndexError, ParseError) as error:
            raise InputError(f"the workbook is damaged ({error})") from error
