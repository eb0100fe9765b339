"""What the templates of a turn are given, and a mail's body in each of its forms."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from engine.advice import ACCEPTS_A_TRUCE, Advice, Reason
from engine.board import Board
from engine.choices import Caveat
from engine.diplomacy import Answer, TruceCaveat
from engine.events import Event
from engine.ruleset import AnyRuleset, GameOver, Wait
from pbem.mail.compose import PICTURE_ID
from pbem.mail.replies import END_MARKER, MARKER
from pbem.reports import markup
from pbem.reports.guard import Guard
from pbem.reports.map_layout import part_for
from pbem.reports.templates import Templates
from pbem.reports.text import as_text

HOST_ENDINGS = ("ended by the GM", "a draw", "resigned", "its player is out")


@dataclass(frozen=True)
class Page:
    subject: str  # its title
    text: str
    html: str
    board: Board | None = None  # if it shows a map


def lay_out(
    templates: Templates, source: str, guard: Guard, board: Board | None = None, seat: str | None = None
) -> Page:
    blocks = markup.parse(source)
    board = board if any(block.kind == "map" for block in blocks) else None
    body = templates.body(blocks, guard, f"cid:{PICTURE_ID}" if board else None, bool(board and part_for(board, seat)))
    html = templates.render("mail/page.html.j2", marker=MARKER, end_marker=END_MARKER, body=body)
    subject = next((markup.plain(block.lines[0]) for block in blocks if block.kind == "title"), "")
    return Page(subject, f"{MARKER}\n\n{as_text(blocks, guard, board)}\n{END_MARKER}\n", str(html), board)


def turn_names(
    seat: str | None, turn: int, view: Any, events: Sequence[Event], sheet: Sequence[str], status: Wait | GameOver
) -> dict[str, Any]:
    waiting, over = (status, None) if isinstance(status, Wait) else (None, status)
    return {
        "seat": seat,
        "turn": turn,
        "view": view,
        "events": events,
        "sheet": sheet,
        "waiting": waiting,
        "over": over,
    }


def ruleset_parts(templates: Templates, ruleset: AnyRuleset, names: dict[str, Any]) -> dict[str, Markup]:
    """The ruleset's share of a report. `form` is the order form, if the reader is to give orders, and the details."""
    form = Markup()
    if names["waiting"] and names["seat"] in names["waiting"].seats:
        choices = [] if ruleset.prose else ruleset.suggestions(names["view"])
        lines = templates.part(ruleset, "form.j2", **names, choices=choices)
        form = lines if ruleset.prose else templates.render("mail/form.j2", lines=lines)
    headlines = templates.part(ruleset, "headlines.j2", **names)
    if ruleset.diplomacy and (truces := templates.render("mail/truces.j2", **names)).strip():
        headlines = Markup("\n").join([headlines.rstrip(), truces])
    return {
        "headlines": headlines,
        "body": templates.part(ruleset, "report.j2", **names),
        "form": Markup("\n\n").join([form, templates.part(ruleset, "details.j2", **names)]),
    }


def sentence(source: str) -> str:
    """Markup that is no more than a sentence or two, as plain text."""
    return markup.plain(" ".join(str(source).split()))


def caveat_words(templates: Templates, ruleset: AnyRuleset, caveat: Caveat, view: Any, seat: str) -> str:
    if isinstance(caveat.cause, TruceCaveat):
        return sentence(templates.render("mail/truce_caveat.j2", cause=caveat.cause))
    return sentence(templates.part(ruleset, "caveat.j2", cause=caveat.cause, view=view, seat=seat)) or str(caveat.cause)


def advice_lines(templates: Templates, ruleset: AnyRuleset, advice: Advice) -> list[tuple[str, str]]:
    """Each order, with its reason in plain text."""

    def worded(reason: Reason) -> str:
        if reason.name == ACCEPTS_A_TRUCE:
            return sentence(templates.render("mail/truce_reason.j2", **reason.facts))
        return sentence(templates.part(ruleset, "reason.j2", name=reason.name, it=reason.facts))

    return [(line.order, worded(line.reason)) for line in advice.lines]


def answer_source(templates: Templates, ruleset: AnyRuleset, answer: Any, web: bool = False) -> Markup:
    if isinstance(answer, Advice):
        return templates.render("mail/advice.j2", lines=advice_lines(templates, ruleset, answer), web=web)
    return templates.part(ruleset, "answer.j2", answer=answer, web=web)


def envoy_words(
    templates: Templates, ruleset: AnyRuleset, seat: str, answers: Sequence[Answer] = (), examples: Sequence[str] = ()
) -> str:
    """A bot's press, as plain text: its answers, or else what it can be offered."""
    answers = sorted(answers, key=lambda answer: answer.verdict != "agreed")
    verdict = answers[0].verdict if answers else ""
    mood = {"agreed": "yes", "distrust": "scorn", "": "greeting"}.get(verdict, "no")
    voice = templates.part(ruleset, "voice.j2", seat=seat, mood=mood)
    source = templates.render("mail/envoy.j2", voice=voice, answers=answers, examples=examples)
    return "\n\n".join(filter(None, map(sentence, str(source).split("\n\n"))))


def ending_words(templates: Templates, ruleset: AnyRuleset, winners: Sequence[str], reason: str) -> str:
    """Who won and how, as in "Hazat wins by coup". Ends that the rules do not bring are worded by the host."""
    facts = {"winners": list(winners), "reason": reason}
    own = "" if reason in HOST_ENDINGS else sentence(templates.part(ruleset, "ending.j2", **facts))
    return own or sentence(templates.render("mail/ending.j2", **facts))
