"""Splits in the names of files and folders: `test.json`, `ace.dev.jsonl`, `CG_training_data`."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePosixPath

_SPLITS = {"train": "train", "training": "train", "test": "test"} | dict.fromkeys(
    ("dev", "devel", "development", "val", "valid", "validation"), "dev"
)
_WORD = re.compile(rf"(?<![a-z])({'|'.join(_SPLITS)})(?:[-_ ]?(?:data|set|split))?(?![a-z])")


def named_split(path: PurePosixPath) -> tuple[str | None, tuple[str, ...]]:
    """The split of the innermost name that ends in one, and the folder in which that name lies."""
    for depth, name in reversed(list(enumerate(path.parts))):
        words = list(_WORD.finditer(name.lower()))
        if len(words) == 1 and name[words[0].end() :][:1] in ("", "."):
            return _SPLITS[words[0][1]], path.parts[:depth]
    return None, ()


def folders_with_splits(paths: Iterable[PurePosixPath]) -> set[tuple[str, ...]]:
    """Those in which different splits lie side by side."""
    folders = [folder for split, folder in set(map(named_split, paths)) if split]
    return {folder for folder, splits in Counter(folders).items() if splits > 1}
