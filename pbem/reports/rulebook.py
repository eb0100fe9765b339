"""A ruleset's rulebook, whole or by topic, as markup, text or Markdown."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

import msgspec

from engine.names import Names
from engine.ruleset import AnyRuleset
from pbem.errors import PbemError
from pbem.reports import markup
from pbem.reports.guard import Guard
from pbem.reports.results import embedded_text
from pbem.reports.templates import Templates
from pbem.reports.text import as_text, quoted_lines, wrap

_HEADING = re.compile(r"^ *## (.+)$", re.MULTILINE)

_ENDING = re.compile(r"(?<=\w{3})(?:ment|ing|ion|ies|es|ed|s|e|y)$")  # so that "voting" finds "vote"


class Option(NamedTuple):
    name: str
    default: str
    description: str
    choices: tuple[str, ...] = ()  # if it has only a few values


def options_of(ruleset: AnyRuleset) -> list[Option]:
    described = msgspec.json.schema_components([ruleset.options_type])[1][ruleset.options_type.__name__]["properties"]
    defaults = msgspec.to_builtins(ruleset.options({}))
    found = []
    for name, default in defaults.items():
        schema = described.get(name, {})
        choices = (False, True) if isinstance(default, bool) else schema.get("enum", ())
        found.append(Option(name, _spell(default), schema.get("description", ""), tuple(map(_spell, choices))))
    return found


def _spell(value: object) -> str:
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


@lru_cache(maxsize=16)
def _whole(templates: Templates, ruleset: AnyRuleset, web: bool) -> str:
    return str(templates.part(ruleset, "rules.j2", options=options_of(ruleset), web=web))


def rules_source(templates: Templates, ruleset: AnyRuleset, topic: str = "", web: bool = False) -> str:
    source = _whole(templates, ruleset, web)
    if not topic:
        return source
    _, *pieces = _HEADING.split(source)
    sections = {markup.plain(title): f"## {title}{body}" for title, body in zip(pieces[::2], pieces[1::2], strict=True)}
    stem = re.compile(r"\b" + re.escape(_ENDING.sub("", topic.lower())), re.IGNORECASE)
    mentions = {title: len(stem.findall(text)) for title, text in sections.items()}
    most = max(mentions.values(), default=0)
    found = Names(sections).matches(topic) or [title for title in sections if stem.search(title)]
    found = found or [title for title, count in mentions.items() if count and count * 2 >= most]
    if not found:
        raise PbemError(f'The rules say nothing of "{topic}". Their topics are: {", ".join(sections)}.')
    return "\n\n".join(sections[title] for title in found)


def _inline(text: str) -> str:
    pieces = (re.sub(r"([<|*_\\])", r"\\\1", markup.verbatim(piece)) for piece in text.split("**"))
    return " ".join("**".join(pieces).split())


def _markdown(block: markup.Block) -> list[str]:
    if block.kind in markup.HEADINGS:
        return ["#" * (markup.HEADINGS.index(block.kind) + 1) + " " + _inline(block.lines[0])]
    match block.kind:
        case "table":
            rows = block.rows
            rule = ["---:" if right else "---" for right in block.numeric]
            head, *body = ([_inline(cell) for cell in row] for row in rows)
            return [f"| {' | '.join(row)} |" for row in (head, rule, *body)]
        case "form":
            return ["```", *map(markup.plain, block.lines), "```"]
        case "orders":
            return [f"- {row[0]}: `{markup.plain(row[1])}` {_inline(' '.join(row[2:]))}".rstrip() for row in block.rows]
        case "embed":
            return embedded_text(block.lines[0])
        case "quote":
            return [f"> {line}".rstrip() for line in quoted_lines(block)]
        case "items" | "highlights":
            return [f"- {_inline(line)}" for line in block.lines]
    return wrap(_inline(block.lines[0]), 120)


def rulebook(ruleset: AnyRuleset, form: Literal["text", "markdown"] = "text", topic: str = "") -> str:
    blocks = markup.parse(rules_source(Templates(), ruleset, topic))
    if form == "text":
        return as_text(blocks, Guard())
    return "\n".join("\n".join(_markdown(block)) + "\n" for block in blocks)
