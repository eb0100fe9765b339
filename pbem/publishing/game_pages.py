"""One game's public files: what a spectator may see, and everything once it has ended."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import msgspec
from markupsafe import Markup
from sqlalchemy.orm import defer
from sqlmodel import col, select

from engine.board import Board
from engine.dice import commitment
from engine.results import File as Attached
from pbem.addresses import ANY_ADDRESS
from pbem.hosting import blobs, house_rules
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.people import players
from pbem.hosting.statuses import Status
from pbem.hosting.turns import history, steps, striking
from pbem.publishing import rulebooks
from pbem.publishing.frame import Viewer, frame_names
from pbem.publishing.report_page import map_frame, report_html
from pbem.record import SEAL_LENGTH
from pbem.reports import markup
from pbem.reports.chart import chart
from pbem.reports.pages import HOST_ENDINGS, ending_words, turn_names
from pbem.reports.results import for_a_page, served_name
from pbem.reports.svg import draw_svg
from pbem.reports.web_html import Terms, as_web_html
from pbem.rulesets import load_ruleset
from pbem.store.schema import Report, Step

_TOLD = ("setup", "turn", "join", "leave")


class File(NamedTuple):
    name: str
    make: Callable[[], str | bytes]


@dataclass
class Turn:
    pages: "GamePages"
    step: Step
    shown: Step  # whose position it shows: a GM's later edit, if there was one

    @property
    def number(self) -> int:
        return self.step.turn

    @property
    def label(self) -> str:
        return self.step.label or "Setup"

    @property
    def page(self) -> str:
        return f"turn-{self.number}.html"

    @property
    def picture(self) -> str | None:
        return f"turn-{self.number}.svg" if self.shown.board else None

    @property
    def scores(self) -> dict[str, int]:
        return self.shown.scores

    @property
    def seal(self) -> str:
        return self.step.digest[:SEAL_LENGTH]

    @property
    def files(self) -> list[Attached]:
        """Of a moderated turn's result for everyone."""
        return blobs.files_of(self.step.given.get("result", {}).get("public", {}).get("files", ()))

    @property
    def body(self) -> Markup:
        return for_a_page(self.pages.html(self.step.public, self.picture), self.files)

    @property
    def body_after_edit(self) -> Markup | None:
        return self.pages.html(self.shown.public, None) if self.shown is not self.step else None

    @property
    def sheets(self) -> list[dict[str, Any]]:
        """Only once they are public."""
        return list(self.step.given.get("sheets", [])) if self.pages.is_open else []

    @property
    def readers(self) -> list[str]:
        """The seats whose reports are public."""
        return list(self.pages.report_ids.get(self.number, ()))

    @property
    def silent(self) -> list[str]:
        """The seats that were asked for orders, and sent none."""
        asked = [seat for seat, before in self.step.before.items() if before.get("awaited", True)]
        sent = [sheet["seat"] for sheet in self.sheets]
        return [seat for seat in asked if seat not in sent] if self.pages.is_open else []


def ending_of(hosted: HostedGame) -> str:
    game = hosted.game
    return ending_words(hosted.templates, hosted.ruleset, game.winners or (), game.ending) if game.ending else ""


def closing_note(hosted: HostedGame) -> str:
    game, ended = hosted.game, select(Step.given).where(Step.id == hosted.game.step_id, Step.kind == "end")
    given = hosted.work.session.exec(ended).first() if game.ending in HOST_ENDINGS else None
    note = str((given or {}).get("note", ""))
    return "" if note == game.ending else note


def _has_own_rules(hosted: HostedGame) -> bool:
    return hosted.ruleset is not load_ruleset(hosted.game.ruleset)


def rulebook_of(hosted: HostedGame, root: str) -> str:
    """Its address on the site, with the game's own rules if it has any and is public."""
    game = hosted.game
    is_own = _has_own_rules(hosted) and not (game.private or game.practice)
    return root + (f"{game.name}/rules.html" if is_own else f"rules-{game.ruleset}.html")


class GamePages:
    """Nothing is rendered until a file is made, so one page can be served alone."""

    def __init__(self, hosted: HostedGame, viewer: Viewer | None = None) -> None:
        self.hosted, self.game, self.viewer = hosted, hosted.game, viewer
        self.rulebook = rulebook_of(hosted, "../")
        self.is_open = hosted.game.status == Status.ENDED and hosted.ruleset.opens_at_end
        every = select(Step).where(Step.game_id == self.game.id).options(defer(Step.state), defer(Step.events))  # type: ignore[arg-type]
        found = hosted.work.session.exec(every.order_by(col(Step.id))).all()
        self.steps = found[:-1] if self.game.status == Status.HELD else found
        self.turns: list[Turn] = []
        for step in (step for step in self.steps if not step.void):
            if step.kind in _TOLD and step.turn >= 0:  # a moderated game's setup tells nothing
                self.turns.append(Turn(self, step, step))
            elif step.kind == "edit" and self.turns and step.public:
                self.turns[-1].shown = step

    def html(self, source: str, picture: str | None) -> Markup:
        return as_web_html(
            self.hosted.templates, source, map_frame(self.hosted, picture) if picture else None, self.terms
        )

    @cached_property
    def terms(self) -> Terms:
        board = next((turn.shown.board for turn in self.turns if turn.shown.board), None)
        places = [site.name for site in msgspec.json.decode(board, type=Board).sites] if board else []
        return rulebooks.terms(self.hosted.templates, self.hosted.ruleset, self.rulebook).besides(places)

    @cached_property
    def report_ids(self) -> dict[int, dict[str, int]]:
        standing = select(Report.turn, Report.seat, Report.id).where(
            Report.game_id == self.game.id, col(Report.void).is_(False), Report.seat != "", Report.part == ""
        )
        found: dict[int, dict[str, int]] = {}
        for turn, seat, number in (
            self.hosted.work.session.exec(standing.order_by(col(Report.id))) if self.is_open else ()
        ):
            found.setdefault(turn, {})[seat] = number
        return found

    @cached_property
    def record(self) -> bytes | None:
        """None if a note of the GM's holds an address, since a record that was scrubbed would not verify."""
        record = steps.export(self.hosted) if self.is_open else b""
        return None if ANY_ADDRESS.search(record.decode()) else record

    def _render(self, template: str, **names: Any) -> str:
        hosted = self.hosted
        names |= {"game": self.game, "ruleset": hosted.ruleset, "seed_hash": commitment(hosted.seed)}
        names |= frame_names(hosted.work.config, self.viewer, "../") | {"rulebook": self.rulebook}
        names |= {
            "ending": ending_of(hosted),
            "note": closing_note(hosted),
            "played_by": players.played_by(hosted) if self.game.status == Status.ENDED else {},
            "address": hosted.work.config.service.address,
            "takes_late_players": hosted.seating.late_joining,
            "differences": house_rules.differences(hosted),
        }
        return hosted.templates.render(f"archive/{template}.html.j2", **names)

    def _part(self, name: str) -> Markup:
        """One of the ruleset's templates, on the position that is public."""
        hosted, ruleset, step = self.hosted, self.hosted.ruleset, self.turns[-1].shown
        state = ruleset.load(step.state, step.state_version)
        names = turn_names(None, step.turn, ruleset.view(state, None), [], [], ruleset.waiting(state))
        source = hosted.templates.part(ruleset, name, web=True, **names)
        return self.html(striking.without_struck_words(hosted, source), None)

    def _story(self) -> str:
        scenes = [
            (turn.step.id, markup.plain(title))
            for turn in self.turns
            for title in re.findall(r"(?m)^ *## (.+)$", turn.step.public)[:1]
        ]
        return self._render("story", turns=self.turns, scenes=scenes, appendix=self._part("appendix.j2"))

    def _index(self) -> str:
        board = next((turn.shown.board for turn in self.turns if turn.shown.board), None)
        owners = msgspec.json.decode(board, type=Board).owners if board else tuple(s.name for s in self.hosted.players)
        labels = {step.turn: step.label for step in self.steps if step.kind == "turn"} | {
            self.game.turn: self.game.label
        }
        return self._render(
            "game",
            turns=self.turns,
            summary=self._part("summary.j2") if self.turns else "",
            chart=chart([turn.scores for turn in self.turns], owners, [turn.label for turn in self.turns]),
            interventions=[step for step in self.steps if step.kind in ("edit", "rollback")],
            labels=labels,
            has_record=bool(self.record),
            record_withheld=self.record is None,
        )

    def _neighbours(self, place: int, seat: str | None = None) -> dict[str, Turn | None]:
        before, after = (
            [t for t in some if seat is None or seat in t.readers]
            for some in (self.turns[:place], self.turns[place + 1 :])
        )
        return {"previous": before[-1] if before else None, "next": after[0] if after else None}

    def _turn(self, place: int) -> str:
        return self._render("turn", turn=self.turns[place], **self._neighbours(place))

    def _stored(self, turn: Turn, seat: str) -> Report:
        return self.hosted.work.session.get_one(Report, self.report_ids[turn.number][seat])

    def _report(self, place: int, seat: str) -> str:
        turn = self.turns[place]
        report = self._stored(turn, seat)
        body = report_html(
            self.hosted, report, f"turn-{turn.number}-{seat}.svg" if report.has_map else None, self.terms
        )
        return self._render("report", turn=turn, seat=seat, body=body, **self._neighbours(place, seat))

    def _seats_map(self, turn: Turn, seat: str) -> str:
        board = history.board_of(self.hosted, self._stored(turn, seat))
        return draw_svg(board) if board else ""

    def _rules(self) -> str:
        return self._render("rules", book=rulebooks.rulebook(self.hosted.templates, self.hosted.ruleset))

    def files(self) -> Iterator[File]:
        if _has_own_rules(self.hosted):
            yield File("rules.html", self._rules)
        if self.hosted.pace.is_story:
            yield File("index.html", self._story)
            return
        yield File("index.html", self._index)
        for place, turn in enumerate(self.turns):
            yield File(turn.page, partial(self._turn, place))
            if turn.picture:
                yield File(turn.picture, partial(_map, turn.shown.board or ""))
            for seat in turn.readers:
                yield File(f"turn-{turn.number}-{seat}.html", partial(self._report, place, seat))
                if turn.picture:
                    yield File(f"turn-{turn.number}-{seat}.svg", partial(self._seats_map, turn, seat))
        for name, file in {served_name(file): file for turn in self.turns for file in turn.files}.items():
            yield File(name, partial(blobs.content, self.hosted.work, self.game.id, file))
        if self.is_open:
            yield File("record.json", lambda: self.record or b"")


def _map(board: str) -> str:
    return draw_svg(msgspec.json.decode(board, type=Board))
