"""Random choices that keep their proportions: each run of ten is a shuffled block with the exact shares.

Nobody can foresee the next draw, yet a small project gets the shares that it asked for.
The caller holds the project's lock.
"""

import random
from collections.abc import Callable, Sequence

from sciannot.projects.models import Project

BLOCK = 10


def draw[Item](
    project: Project, series: str, block: Callable[[int], Sequence[Item]], count: int
) -> list[Item]:
    """The next `count` items of a series whose n-th block holds the ten items of `block(n)`."""
    first = project.draws.get(series, 0)
    project.draws[series] = first + count
    Project.objects.filter(pk=project.pk).update(draws=project.draws)
    items: list[Item] = []
    for number in range(first // BLOCK, (first + count - 1) // BLOCK + 1):
        items += random.Random(f"{project.seed} {series} {number}").sample(block(number), BLOCK)
    return items[first % BLOCK :][:count]


def chance(project: Project, series: str, percent: int) -> bool:
    """True for `percent` of every hundred draws."""
    if percent in (0, 100):
        return percent == 100

    def block(number: int) -> list[bool]:
        hits = (number + 1) * percent // BLOCK - number * percent // BLOCK
        return [place < hits for place in range(BLOCK)]

    return draw(project, series, block, 1)[0]
