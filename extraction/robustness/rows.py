"""The rows that a report can have."""

from collections.abc import Sequence

from extraction.errors import InputError
from extraction.noise.transformations import TRANSFORMATIONS, steps
from extraction.robustness.report import ORIGINAL
from extraction.robustness.subpopulations import SUBPOPULATIONS

ROWS = (*TRANSFORMATIONS, "tense+typos", "swap_syn+typos", *SUBPOPULATIONS)
SEEDS = 3


def titles(rows: Sequence[str]) -> dict[str, str]:
    """By key, with the original first."""
    plain = {ORIGINAL: "Original"} | SUBPOPULATIONS
    for key in rows:
        if key not in plain and not set(key.split("+")) <= TRANSFORMATIONS.keys():
            raise InputError(
                f"there is no row {key!r}. The rows are {', '.join(SUBPOPULATIONS)}, and any of "
                f"{', '.join(TRANSFORMATIONS)}, alone or joined by +"
            )
    return {key: plain.get(key) or " + ".join(step.title for step in steps(key)) for key in (ORIGINAL, *rows)}
