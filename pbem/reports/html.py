"""Blocks made ready for mail/blocks.html.j2, which then has only to put tags and styles around them."""

from typing import Any, NamedTuple

from markupsafe import Markup

from pbem.reports.guard import Guard
from pbem.reports.markup import Block, plain, rich
from pbem.reports.results import embedded_html
from pbem.reports.text import quoted_lines


class HtmlBlock(NamedTuple):
    kind: str
    lines: list[Any]  # HTML; for a table each row's cells, and for orders (status, order, notes)
    heading: Markup = Markup()  # a table's first row


def _safe(text: str, guard: Guard | None) -> Markup:
    return Markup((guard(plain(text)) if guard else "") + rich(text))


def _row(tag: str, cells: list[str], texts: list[str], aligns: list[str], guard: Guard | None) -> Markup:
    """Clients turn a row into one line, or into a line for each cell, so both are guarded."""
    marks = [guard(text) if guard and text and not text.isdigit() else "" for text in texts]
    marks[0] = marks[0] or (guard(" ".join(texts)) if guard else "")
    return Markup(
        "".join([f"<{tag}{a}>{m}{rich(cell)}</{tag}>" for cell, m, a in zip(cells, marks, aligns, strict=True)])
    )


def for_html(block: Block, guard: Guard | None) -> HtmlBlock:
    """Pages that no one can reply to need no guard."""
    match block.kind:
        case "table":
            (head, head_texts), *body = zip(block.rows, block.plain_rows, strict=True)
            # Pushed to the right, a number would seem to belong to the text in the next column.
            aligns = [' align="center"' * numeric for numeric in block.numeric[:-1]]
            aligns.append(' align="right"' * block.numeric[-1])
            heading = _row("th", head, head_texts, [align or ' align="left"' for align in aligns], guard)
            rows = [_row("td", cells, texts, aligns, guard) for cells, texts in body]
            return HtmlBlock(block.kind, rows, heading if any(head) else Markup())
        case "orders":
            orders = [
                (plain(status), Markup(rich("".join(rest[:1]))), [_safe(note, guard) for note in rest[1:] if note])
                for status, *rest in block.rows
            ]
            return HtmlBlock(block.kind, orders)
        case "link":
            return HtmlBlock(block.kind, list(map(plain, block.lines)))
        case "embed":
            return HtmlBlock("paragraph", [Markup().join(map(embedded_html, block.lines))])
        case "quote":
            return HtmlBlock(block.kind, quoted_lines(block))
    return HtmlBlock(block.kind, [_safe(line, None if block.kind == "form" else guard) for line in block.lines])
