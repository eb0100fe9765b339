"""A role-playing table: the story so far, the player's sheet, and a box to post in."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from fastapi import APIRouter, Response
from markupsafe import Markup

from pbem.errors import PbemError
from pbem.hosting.club import playing
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders import drafts, queries
from pbem.hosting.orders.reading.request import Request
from pbem.hosting.orders.reading.sorting import read_text
from pbem.hosting.orders.receipts import Fault
from pbem.hosting.service import Work
from pbem.hosting.turns import story, striking
from pbem.mail_commands import Command
from pbem.publishing.game_pages import ending_of
from pbem.reports.rulebook import rules_source
from pbem.reports.web_html import as_web_html
from pbem.store.schema import Seat
from pbem.web import seat_frame
from pbem.web.access import MySeat, Number, Seated
from pbem.web.visit import Done, Member, Question, Visit, address_of

router = APIRouter(prefix="/play/{game}/{seat}")
_ELSEWHERE = "This is no command for a post. Press and settings have pages of their own."


class Reading(NamedTuple):
    request: Request  # the post itself, with every fault
    strikes: list[int | None]  # None is the latest
    answers: list[Markup]


def _part(hosted: HostedGame, seat: Seat, name: str) -> Markup:
    source = hosted.templates.part(hosted.ruleset, name, web=True, view=hosted.view(seat), seat=seat.name)
    untitled = re.sub(r"\A\s*## .*", "", striking.without_struck_words(hosted, source))  # its fold has a title
    return as_web_html(hosted.templates, untitled)


def _commands(hosted: HostedGame, seat: Seat) -> Markup:
    asked = hosted.ruleset.queries.reference if hosted.ruleset.queries else []
    choices = hosted.ruleset.choices(hosted.view(seat), ())
    return hosted.templates.render("web/commands.html.j2", choices=choices, queries=asked)


def _told(work: Work, seated: Seated, before: int | None) -> Iterator[dict[str, Any]]:
    hosted, seat = seated.load(work)
    shown = story.page(hosted, seat, before)
    posts = [
        (
            post,
            hosted.spell(post.at.replace(second=0), seat),
            [as_web_html(hosted.templates, it.source) for it in post.parts],
        )
        for post in shown.posts
    ]
    yield seat_frame.frame(hosted, seat) | {
        "posts": posts,
        "first": shown.first,
        "last": min(shown.last, hosted.game.turn - (hosted.game.status != "ended")),
        "later": shown.last + 1 + story.ON_A_PAGE if shown.last < hosted.game.turn - 1 else None,
        "read_turn": seat.read_turn,
        "closed": drafts.why_closed(hosted, seat),
        "ending": ending_of(hosted),
        "note": seat.note,
        "has_character_sheet": seat.name not in hosted.seating.required,
        "commands": _commands(hosted, seat),
        **{f"own_{name}": _part(hosted, seat, f"{name}.j2") for name in ("sheet", "status", "appendix")},
    }


def page(visit: Visit, seated: Seated, /, before: int | None = None, **more: Any) -> Response:
    names = visit.host.costly(seated.seat_id, _told, seated, before)
    if names["last"] > names["read_turn"] >= names["first"] - 1:
        with visit.host.service.write() as work:
            story.mark_read(work, seated.seat_id, names["last"])
    here = address_of(seated.path, before=names["later"] and names["last"] + 1)
    return visit.page("story", here, **{"faults": []} | names | more)


def _answer(hosted: HostedGame, seat: Seat, command: Command) -> Markup | None:
    match command.verb:
        case "HELP":
            return _commands(hosted, seat)
        case "STATUS":
            return _part(hosted, seat, "status.j2")
        case "RULES":
            topic = "".join(command.arguments)
            return as_web_html(hosted.templates, rules_source(hosted.templates, hosted.ruleset, topic, web=True))
    return None


def _read(work: Work, seated: Seated, text: str) -> Iterator[Reading]:
    hosted, seat = seated.load(work)
    request = read_text(hosted, seat, text)
    reading = Reading(request, [], [])
    for command in request.commands:
        if command.verb == "STRIKE":
            reading.strikes.append(int(typed) if (typed := command.arguments[0]).isdecimal() else None)
        elif answer := _answer(hosted, seat, command):
            reading.answers.append(answer)
        else:
            request.errors.append(Fault(str(command), _ELSEWHERE))
    for answered in queries.answers(hosted, seat, request):
        if answered.refusal:
            request.errors.append(Fault(answered.text, answered.refusal))
        else:
            reading.answers.append(as_web_html(hosted.templates, queries.worded(hosted, answered.answer, web=True)))
    request.commands, request.queries = [], []
    yield reading


@router.post("/post")
def post(seated: MySeat, visit: Member) -> Response:
    again = partial(page, visit, seated, before=2**31)

    def send(reading: Reading, work: Work) -> Done:
        hosted, seat = seated.load(work)
        struck, turn = [playing.strike(seated.asker(work), number) for number in reading.strikes], hosted.game.turn
        if reading.request.orders:
            receipt = drafts.file(seated.asker(work), reading.request, drafts.Basis(None))  # others may have posted
            if receipt.errors:
                raise PbemError(receipt.errors[0].message)
            story.mark_read(work, seat.id, turn)
        facts = {"posted": bool(reading.request.orders) and turn, "struck": struck, "answers": reading.answers}
        return Done(seated.path, "table_words:posted", facts)

    def act() -> Response:
        reading = visit.host.costly(seated.seat_id, _read, seated, visit.form.get("text", ""))
        if reading.request.errors:
            return again(status=422, faults=reading.request.errors[:20])
        if not (reading.request.orders or reading.strikes or reading.answers):
            raise PbemError("Write something first.")
        return visit.commit(partial(send, reading))

    return visit.attempt(act, again, seated.path)


@router.get("/strike/{turn}")
def ask_to_strike(seated: MySeat, visit: Member, turn: Number) -> Response:
    """With no script the question is a page, and one that Back can come to."""
    return visit.confirmation(Question("striking", turn=turn), seated.path, f"{seated.path}/strike/{turn}")


@router.post("/strike/{turn}")
def strike(seated: MySeat, visit: Member, turn: Number) -> Response:
    def take_out(work: Work) -> Done:
        hosted, _ = seated.load(work)
        visit.ask("striking", turn=turn)
        playing.strike(seated.asker(work), turn)
        before = turn + 2 if turn < hosted.game.turn - story.ON_A_PAGE else None
        return Done(address_of(seated.path, before=before), "table_words:posted", {"struck": [turn]})

    return visit.act(take_out, partial(page, visit, seated), seated.path)
