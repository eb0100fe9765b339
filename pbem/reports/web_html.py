"""A mail's HTML for a page of the site or the web, where a style sheet does the styling and no one can reply."""

import re

from markupsafe import Markup
from selectolax.lexbor import LexborHTMLParser

from pbem.mail.replies import END_MARKER, MARKER
from pbem.reports import markup
from pbem.reports.templates import Templates

_STYLE = re.compile(r'(<\w[^<>]*?) style="[^"]*"')
_ABOUT_MAIL = re.compile(r"\b[Rr]eply\b|\bis attached\b|\bthe attached\b|\bon the web\b")


def unstyled(html: str) -> Markup:
    return Markup(_STYLE.sub(r"\1", str(html)))


def as_web_html(templates: Templates, source: str, picture: str | None = None) -> Markup:
    return unstyled(templates.body(markup.parse(source), None, picture))


def report_body(html: str, picture: str | None) -> Markup:
    """Of a stored report: without its markers, its order form, or its words about replying."""
    body = LexborHTMLParser(html).body
    holder = (body.css_first("div") or body) if body else None
    kept, in_form = [], False
    for node in holder.iter() if holder else ():
        text = node.text().strip()
        in_form = text == "Order form" if node.tag == "h2" else in_form
        if node.tag == "img":
            kept.append(Markup('<img class="board" src="{}" alt="The board">').format(picture) if picture else "")
        elif not (
            in_form
            or text in (MARKER, END_MARKER)
            or (node.tag == "p" and (_ABOUT_MAIL.search(text) or node.css_first("a")))
        ):
            kept.append(node.html or "")
    return unstyled("\n".join(kept))
