from collections.abc import Iterator

from django.core.files.storage import default_storage


def stored_names(folder: str = "") -> Iterator[str]:
    """Every file in the storage under `folder`, which is empty or ends in a slash."""
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (folder + name for name in files)
    for name in folders:
        yield from stored_names(f"{folder}{name}/")
