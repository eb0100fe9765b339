"""Markdown as HTML, with no raw HTML and no picture but those that are given."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token


def _picture(renderer: Any, tokens: Sequence[Token], at: int, options: Any, sources: Mapping[str, str]) -> str:
    name, words = unquote(str(tokens[at].attrs["src"])).rpartition("/"), escape(tokens[at].content)
    source = None if ":" in name[0] else sources.get(name[2].replace(" ", "_").lower())
    return f'<img src="{source}" alt="{words}" style="max-width:100%">' if source else words


_MARKDOWN = MarkdownIt("js-default")
_MARKDOWN.add_render_rule("image", _picture)


def to_html(text: str, pictures: Mapping[str, str] = {}) -> str:
    """`pictures` gives the address of each, by its file's name."""
    return str(_MARKDOWN.render(text, {name.lower(): source for name, source in pictures.items()}))
