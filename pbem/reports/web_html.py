"""Markup as HTML for a page of the site or the web, where a style sheet does the styling and no one can reply."""

import html
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup
from selectolax.lexbor import LexborHTMLParser

from pbem.mail.replies import END_MARKER, MARKER
from pbem.reports import markup
from pbem.reports.html import for_html
from pbem.reports.templates import Templates

_STYLE = re.compile(r'(<\w[^<>]*?) style="[^"]*"')
_ABOUT_MAIL = re.compile(r"\b[Rr]eply\b|\bis attached\b|\bthe attached\b|\bon the web\b")


def anchor(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower()).strip("-")


@lru_cache(maxsize=64)
def _finder(names: tuple[str, ...]) -> re.Pattern[str]:
    longest_first = (re.escape(html.escape(name, quote=False)) for name in sorted(names, key=len, reverse=True))
    return re.compile(rf"<[^>]*>|&#?\w+;|(?<![\w-])({'|'.join(longest_first)})(?:e?s)?(?![\w-])")


class Terms(NamedTuple):
    """The names that have an entry in the rulebook."""

    names: tuple[str, ...] = ()
    rulebook: str = ""  # its address
    others: tuple[str, ...] = ()  # names of places and seats, which may have one of those inside them

    def href(self, name: str) -> str:
        return f"{self.rulebook}#entry-{anchor(name)}"

    def besides(self, others: Iterable[str]) -> "Terms":
        return self._replace(others=tuple(sorted(filter(None, others))))

    def link(self, text: str) -> Markup:
        """Plain text is escaped first."""

        def linked(found: re.Match[str]) -> str:
            name = html.unescape(found[1] or "")
            is_term = name in self.names and name not in self.others
            return f'<a class="term" href="{html.escape(self.href(name))}">{found[0]}</a>' if is_term else found[0]

        escaped = str(text) if isinstance(text, Markup) else html.escape(text, quote=False)
        return Markup(_finder(self.names + self.others).sub(linked, escaped) if self.names else escaped)


def _without_the_map(blocks: Sequence[markup.Block]) -> list[markup.Block]:
    """And without a heading that has nothing else under it."""
    kinds = [block.kind for block in blocks]
    bare = {at for at in range(len(kinds)) if kinds[at : at + 3] == ["section", "map", "section"]}
    return [block for at, block in enumerate(blocks) if at not in bare and block.kind != "map"]


def as_web_html(
    templates: Templates, source: str, picture: Markup | None = None, terms: Terms | None = None, anchors: bool = False
) -> Markup:
    """`picture` is the HTML that stands for the map."""
    parsed = markup.parse(source) if picture else _without_the_map(markup.parse(source))
    blocks = [(for_html(block, None), anchor(markup.plain(block.lines[0]))) for block in parsed]
    link = (terms or Terms()).link
    return templates.render("archive/blocks.html.j2", blocks=blocks, picture=picture, link=link, anchors=anchors)


def mailed_body(mailed: str, picture: Markup | None) -> Markup:
    """Of a report whose events can no longer be read: without its markers, form, or words about replying."""
    body = LexborHTMLParser(mailed).body
    holder = (body.css_first("div") or body) if body else None
    kept, in_form = [], False
    for node in holder.iter() if holder else ():
        text = node.text().strip()
        in_form = text == "Order form" if node.tag == "h2" else in_form
        if node.tag == "img":
            kept.append(picture or "")
        elif not (
            in_form
            or text in (MARKER, END_MARKER)
            or (node.tag == "p" and (_ABOUT_MAIL.search(text) or node.css_first("a")))
        ):
            kept.append(node.html or "")
    return Markup(_STYLE.sub(r"\1", "\n".join(kept)))
