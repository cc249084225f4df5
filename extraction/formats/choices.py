"""Refusing options that would do nothing, and readings that gave nothing."""

from extraction.errors import InputError
from extraction.formats.anthology import names_volume
from extraction.formats.columns import FIELDS, same_header
from extraction.formats.encoding import named_encodings
from extraction.formats.records import NO_ABSTRACT, Options
from extraction.formats.report import Report


def check_options(options: Options) -> None:
    if unknown := options.columns.keys() - set(FIELDS):
        raise InputError(f"there is no field {min(unknown)}; a column can be chosen for {', '.join(FIELDS)}")
    named_encodings(options.encoding)


def check_applied(options: Options, report: Report) -> None:
    """After a reading: a misspelt volume or column must not pass for an empty one."""
    volumes = [volume for source in report.sources for volume in source.volumes]
    for name in options.volumes:
        if not any(names_volume(name, volume) for volume in volumes):
            raise InputError(
                f"there is no volume {name}; the files have {', '.join(volumes) or 'no volumes'}"
            )
    headers = list(dict.fromkeys(header for source in report.sources for header in source.headers))
    for chosen in filter(None, options.columns.values()):
        if not any(same_header(chosen, header) for header in headers):
            raise InputError(
                f"there is no column {chosen}; the files have {', '.join(headers) or 'no columns'}"
            )
    if not any(source.documents for source in report.sources):
        raise InputError(_why_nothing(report))


def _why_nothing(report: Report) -> str:
    if not report.left_out:
        names = ", ".join(source.name for source in report.sources[:3])
        return f"{names}: there are no documents to read" if names else "there are no files to read"
    first, reasons = report.left_out[0], report.reasons()
    if list(reasons) == [NO_ABSTRACT]:
        files = list(dict.fromkeys(each.file for each in report.left_out))
        names = ", ".join(files[:3]) + ", ..." * (len(files) > 3)
        return f"{names}: no abstracts in its {len(report.left_out):,} records; export them with abstracts"
    others = len(report.left_out) - 1
    return f"{first}" + (
        f" (nor did the {others:,} other records or files give a document)" if others else ""
    )
