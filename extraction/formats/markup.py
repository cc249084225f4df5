"""The HTML and LaTeX that reference managers leave in titles and abstracts.

Only what is known to be formatting goes. A general converter would also eat `p < 0.05`, `5% over` and `R&D`.
"""

import html
import re
import unicodedata
from functools import cache
from html.entities import html5

lazy from pylatexenc.latex2text import LatexNodes2Text

from extraction.formats.records import Source

_INLINE_TAG = re.compile(r"</?(?:jats:)?(?:i|b|u|em|strong|italic|bold|sub|sup|inf|sc)>", re.IGNORECASE)
_BLOCK_TAGS = re.compile(r"\s*(?:</?(?:jats:)?(?:h[1-6]|p|br|sec|title) ?/?>\s*)+", re.IGNORECASE)
_ENTITY = re.compile(r"&(#\d{1,7};|#[xX][\da-fA-F]{1,6};|\w+;)")
_LATEX = re.compile(
    r"""(?P<escaped>\\[%&_#${}])
      | (?P<math>\$(?=\S)[^$]{1,200}(?<=[^\s\\])\$(?!\d))
      | \\url\{(?P<url>[^{}]*)\}
      | (?P<font>\\(?:text(?:it|bf|tt|sc|rm|sf|sl|normal|superscript|subscript)|emph|mbox|underline)\s*(?=\{)
          | \\(?:it|em|bf|tt|sc|rm|sf)\b\s* | [{}])
      | (?P<symbol>\\[`'^"~=.](?:\{\\?\w\}|\\?\w) | \\[cuvHkrdb](?:\{\\?\w\}|\ \w)
          | \\[A-Za-z]+(?:\{[^{}]*\})? | \\[\ ,\\] | `` | '' | ---? | (?<=[\w.])~(?=[\w\\]))
    """,
    re.VERBOSE,
)
# Zotero writes these for plain characters. pylatexenc lacks them, or gives a look-alike.
_CHARACTERS = {"less": "<", "greater": ">", "bar": "|", "quotedbl": '"', "underscore": "_"}
_CHARACTERS |= {"braceleft": "{", "braceright": "}", "asciicircum": "^", "minus": "\u2212"}


def without_markup(text: str, source: Source) -> str:
    if "&" in text:
        text = _ENTITY.sub(_character, text)
    if "<" not in text:
        return text
    text, inline = _INLINE_TAG.subn("", text)
    text, blocks = _BLOCK_TAGS.subn(" ", text)
    source.drop("HTML formatting tags (their words are kept)", inline + blocks)
    return text.strip()


def _character(entity: re.Match[str]) -> str:
    """`html.unescape` alone would also change `&notes;` and `a&times`."""
    return html.unescape(entity[0]) if entity[1][0] == "#" else html5.get(entity[1], entity[0])


def without_latex(text: str) -> str:
    """Accents and symbols become characters, and fonts and braces go. Maths and unknown commands stay."""
    return _LATEX.sub(_plain, text)


def _plain(match: re.Match[str]) -> str:
    match match.lastgroup:
        case "escaped":
            return match[0][1]
        case "url":
            return match["url"]
        case "font":
            return ""
        case "symbol":
            return _symbol(match[0])
    return match[0]


@cache
def _symbol(latex: str) -> str:
    if character := _CHARACTERS.get(latex.removeprefix("\\text").removesuffix("{}")):
        return character
    if re.fullmatch(r"\\(?!ensuremath)[A-Za-z]{2,}\{.+\}", latex):
        return latex
    try:
        text = unicodedata.normalize("NFC", LatexNodes2Text().latex_to_text(latex))
    except AttributeError, IndexError, KeyError, TypeError, ValueError:  # a command without its arguments
        return latex
    return " " if text.isspace() else text or latex
