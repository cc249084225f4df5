"""Synonyms from WordNet's own files, which are installed apart from the product."""

import os
import re
from functools import cache, lru_cache
from pathlib import Path

from extraction.errors import Missing

_PLACES = (
    "/usr/share/wordnet",
    "/usr/share/wordnet-3.0/dict",
    "/usr/local/WordNet-3.0/dict",
    "~/nltk_data/corpora/wordnet",
)
_SENSES = 3


def find_wordnet() -> Path:
    named = os.environ.get("SCIANNOT_WORDNET")
    for place in [named] if named else _PLACES:
        if ((folder := Path(place).expanduser()) / "index.noun").is_file():
            return folder
    raise Missing(
        f"WordNet is not {f'in {named}' if named else 'installed'}. Run `sudo apt-get install wordnet-base`, "
        "or set SCIANNOT_WORDNET to the folder that holds index.noun."
    )


@lru_cache(maxsize=50_000)
def synonyms(folder: Path, lemma: str, part: str) -> list[str]:
    """The other words for the commonest senses of a "noun", "verb", "adj" or "adv"."""
    fields = _index(folder, part).get(lemma, "").split()
    if not fields:
        return []
    found = []
    with (folder / f"data.{part}").open("rb") as data:
        for offset in fields[-int(fields[1]) :][:_SENSES]:
            data.seek(int(offset))
            _, _, _, count, *rest = data.readline().decode().split()
            found += [re.sub(r"\(\w+\)$", "", word) for word in rest[: 2 * int(count, 16) : 2]]
    return [word.replace("_", " ") for word in dict.fromkeys(found) if word.lower() != lemma]


@cache
def _index(folder: Path, part: str) -> dict[str, str]:
    lines = (folder / f"index.{part}").read_text().splitlines()
    return {lemma: rest for lemma, _, rest in (line.partition(" ") for line in lines) if lemma}
