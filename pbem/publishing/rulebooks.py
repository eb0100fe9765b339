"""A rulebook as a page, with an entry for each unit and card, and a picture of its game."""

import re
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup

from engine.playtest import Playtest
from engine.ruleset import AnyRuleset
from pbem.publishing.frame import own_file
from pbem.reports import markup
from pbem.reports.results import for_a_page
from pbem.reports.rulebook import rules_source
from pbem.reports.svg import draw_bare
from pbem.reports.templates import Templates
from pbem.reports.web_html import Terms, anchor, as_web_html


class Rulebook(NamedTuple):
    sections: dict[str, str]  # each title by its anchor
    body: Markup
    entries: list[tuple[str, str, Markup]]  # anchor, name and words


@lru_cache(maxsize=64)
def _glossary(templates: Templates, ruleset: AnyRuleset) -> dict[str, str]:
    """A name that is both a unit's and a card's has one entry."""
    _, *pieces = re.split(r"(?m)^ *### (.+)$", str(templates.part(ruleset, "glossary.j2", web=True)))
    entries: dict[str, str] = {}
    for title, words in zip(pieces[::2], pieces[1::2], strict=True):
        entries[markup.plain(title)] = f"{entries.get(markup.plain(title), '')}\n{words}"
    return entries


def terms(templates: Templates, ruleset: AnyRuleset, address: str) -> Terms:
    return Terms(tuple(_glossary(templates, ruleset)), address)


@lru_cache(maxsize=32)
def rulebook(templates: Templates, ruleset: AnyRuleset) -> Rulebook:
    source = re.sub(r"(?m)^ *# .*$", "", rules_source(templates, ruleset, web=True))
    titles = [markup.plain(block.lines[0]) for block in markup.parse(source) if block.kind == "section"]
    entries = sorted(_glossary(templates, ruleset).items())
    return Rulebook(
        {anchor(title): title for title in titles},
        for_a_page(as_web_html(templates, source, anchors=True), ()),
        [(f"entry-{anchor(name)}", name, as_web_html(templates, words)) for name, words in entries],
    )


@lru_cache(maxsize=32)
def picture(ruleset: AnyRuleset) -> str:
    """Its board as a game begins, or else a die."""
    board = ruleset.board(Playtest(ruleset, seed="picture").view(None))
    return str(draw_bare(board)) if board else own_file("die.svg").decode()
