"""The encodings that a user names: `cp1252` for a single file, `a.csv=cp1252, old/*=cp1250` among several."""

import re
from collections.abc import Sequence

from extraction.errors import InputError
from extraction.formats.files import STANDOFF_SUFFIXES, File
from extraction.formats.records import LeftOut


def named_encodings(written: str | None) -> dict[str, str]:
    """Each encoding by the name or pattern of its files, which is "" if none was written."""
    named = {}
    for pattern, encoding in re.findall(r"(?:([^=]*)=)?([^,=]+),?", written or ""):
        named[pattern.strip()] = encoding = encoding.strip()
        try:
            "a".encode(encoding)
        except (LookupError, ValueError) as error:
            raise InputError(f"{encoding} is not an encoding; try utf-8, cp1252 or gb18030") from error
    return named


def give_encodings(files: Sequence[File], written: str | None) -> None:
    """A code page decodes any bytes, so it would garble a UTF-8 file beside the one that it was meant for."""
    for pattern, encoding in named_encodings(written).items():
        if not pattern and sum(file.suffix not in STANDOFF_SUFFIXES for file in files) > 1:
            raise InputError(
                f"there are several files; name the encoding as FILE={encoding}, "
                f"with commas between such pairs, or as *={encoding} if it is that of all"
            )
        meant = [file for file in files if _is_meant(file, pattern)]
        if pattern and not meant:
            raise InputError(f"an encoding is named for {pattern}, and there is no such file")
        if len(meant) > 1 and pattern.strip("./") and not set(pattern) & set("*?"):
            raise InputError(
                f"{pattern} may mean {len(meant)} files; rename one, or write *{meant[0].name.name} for all"
            )
        for file in meant:
            file.given_encoding = encoding


def _is_meant(file: File, pattern: str) -> bool:
    """A pattern may be the file's whole path, of which its name is only the end."""
    return not pattern.strip("./") or f"/{pattern}".endswith(f"/{file.name}") or file.name.match(pattern)


def undecodable(file: File) -> LeftOut:
    reason = (
        f"it is not valid {file.encoding_name}; save it as UTF-8, or name its encoding "
        "(--encoding of `convert` and `import`, or encoding in the preview and the API), "
        "such as cp1252 for Excel on Western Windows"
    )
    return LeftOut(file.undecodable_line(), reason, broken=True, file=str(file.name))
