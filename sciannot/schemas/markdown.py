"""Guidelines: those that a schema starts with, and their Markdown as safe HTML."""

import re
from collections.abc import Callable
from importlib.resources import files

from markdown_it import MarkdownIt
from markdown_it.token import Token

from extraction.events import SCIEVENTS, Schema

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
_EXAMPLES = re.compile(r"\{\{\s*examples\s+(.+?)\s*\}\}")


def default_guidelines(schema: Schema) -> tuple[str, str]:
    """The brief and the full text: ours for SciEvents and schemas near it, else an outline to fill in."""
    if 2 * len(schema.event_types.keys() & SCIEVENTS.event_types.keys()) > len(SCIEVENTS.event_types):
        folder = files("sciannot.schemas") / "guidelines"
        return (folder / "brief.md").read_text("utf-8"), (folder / "full.md").read_text("utf-8")
    brief, full = [], []
    for code, roles in schema.event_types.items():
        name = schema.details.names.get(code)
        heading = f"## {code}: {name}" if name else f"## {code}"
        lines = [f"- **{role}**: {', '.join(fillers) or 'any words'}" for role, fillers in roles.items()]
        brief.append("\n".join([heading, "", *lines]))
        full.append(f"{brief[-1]}\n\n{{{{examples {code}}}}}")
    return "\n\n".join(brief) + "\n", "\n\n".join(full) + "\n"


def render(source: str, schema: Schema, examples: Callable[[str], str]) -> str:
    """A heading that names a type or a role gets it as `data-topic`. `examples` gives a topic's HTML."""
    topics = {*schema.event_types, *schema.nugget_types}
    topics |= {f"{code}.{role}" for code, roles in schema.event_types.items() for role in roles}
    tokens = _MARKDOWN.parse(source)
    for index, token in enumerate(tokens):
        # The content security policy forbids the style with which a table's cells are aligned.
        token.attrs.pop("style", None)
        if token.type in ("heading_open", "heading_close") and token.tag == "h1":
            token.tag = "h2"
        text = tokens[index + 1].content if token.type in ("heading_open", "paragraph_open") else ""
        if token.type == "heading_open" and (topic := text.partition(": ")[0].strip()) in topics:
            token.attrSet("data-topic", topic)
        if token.type == "paragraph_open" and (asked := _EXAMPLES.fullmatch(text)):
            token.hidden = tokens[index + 2].hidden = True
            tokens[index + 1] = Token("html_block", "", 0, content=examples(asked[1]))
    return _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
