"""One mistake in one word. Each function gives the word back if it has no room for its kind of mistake."""

import re
from collections.abc import Sequence
from random import Random
from string import ascii_lowercase

_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
# Each row of a keyboard lies a little to the right of the one above.
_STEPS = ((0, -1), (0, 1), (-1, 0), (-1, 1), (1, -1), (1, 0))
_KEYS = {(row, column): key for row, keys in enumerate(_ROWS) for column, key in enumerate(keys)}
_NEIGHBOURS = {
    key: [_KEYS[place] for down, right in _STEPS if (place := (row + down, column + right)) in _KEYS]
    for (row, column), key in _KEYS.items()
}

Rules = Sequence[tuple[re.Pattern[str], str]]


def _rules(table: str, flags: int = 0) -> Rules:
    pairs = (rule.rpartition(">") for rule in table.split())
    return [(re.compile(pattern, flags), replacement) for pattern, _, replacement in pairs]


_LOOKALIKES = _rules(
    "o>0 O>0 0>O l>1 l>I I>l I>1 1>l i>l i>1 s>5 S>5 5>S B>8 8>B g>9 g>q Z>2 z>2 G>6 b>6 D>O "
    "e>c c>e a>o t>f f>t h>b u>v v>y n>ri n>u m>rn rn>m d>cl cl>d w>vv E>F"
)
_MISSPELLINGS = _rules(
    r"([a-z])\1>\1 (?<=[aeiou])([cflmprst])(?=[aeiou])>\1\1 ie>ei ei>ie ea>ee ou>o ph>f ck>k wh>w "
    r"\Bance>ence \Bence>ance \Bant\b>ent \Bent\b>ant able>ible ible>able tion>sion sion>tion "
    r"\Bary\b>ery \Bory\b>ary \Ber\b>or \Bor\b>er ally\b>ly (?<=\w{3})e\b> \Bc(?=[ei])>s sc(?=[ei])>s "
    r"\By\B>i (?<=\w{3})a\B>e (?<=\w{3})e\B>a (?<=\w{3})i\B>e",
    re.IGNORECASE,
)


def keyboard(word: str, random: Random) -> str:
    """The key beside the right one."""
    places = [place for place, letter in enumerate(word) if letter.lower() in _NEIGHBOURS]
    if not places:
        return word
    place = random.choice(places)
    slip = random.choice(_NEIGHBOURS[word[place].lower()])
    return word[:place] + (slip.upper() if word[place].isupper() else slip) + word[place + 1 :]


def ocr(word: str, random: Random) -> str:
    """Characters that look alike."""
    return _one_of(_LOOKALIKES, word, random)


def spelling_error(word: str, random: Random) -> str:
    """Spellings that sound alike."""
    misspelt = _one_of(_MISSPELLINGS, word, random)
    return misspelt if misspelt == word else in_case_of(word, misspelt)


def typo(word: str, random: Random) -> str:
    """A letter inserted, deleted, or swapped with the next."""
    letters = [place for place, letter in enumerate(word) if letter.isalpha()]
    place, extra = random.randint(0, len(word)), random.choice(ascii_lowercase)
    typos = [word[:place] + (extra.upper() if word.isupper() else extra) + word[place:]]
    if letters and len(word) > 1:
        place = random.choice(letters)
        typos.append(word[:place] + word[place + 1 :])
    if swaps := [place for place in letters if word[place + 1 : place + 2] not in ("", word[place])]:
        place = random.choice(swaps)
        typos.append(word[:place] + word[place + 1] + word[place] + word[place + 2 :])
    return random.choice(typos)


def in_case_of(word: str, other: str) -> str:
    """`other`, with capitals as `word` has them."""
    if word.isupper() and len(word) > 1:
        return other.upper()
    return other[:1].upper() + other[1:] if word[:1].isupper() else other


def _one_of(rules: Rules, word: str, random: Random) -> str:
    matches = [(match, replacement) for pattern, replacement in rules for match in pattern.finditer(word)]
    if not matches:
        return word
    match, replacement = random.choice(matches)
    return word[: match.start()] + match.expand(replacement) + word[match.end() :]
