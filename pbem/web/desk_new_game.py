"""The desk's form for a new game, with all that `pbem game new` takes."""

from functools import partial
from typing import Any

from fastapi import APIRouter, Response

from engine.ruleset import AnyRuleset
from pbem.errors import PbemError
from pbem.hosting.club import games
from pbem.hosting.club.options import GivenFile, with_files
from pbem.hosting.operations import desk
from pbem.hosting.people import players
from pbem.hosting.service import Work
from pbem.rulesets import load_ruleset
from pbem.web import joining
from pbem.web.access import GM_ONLY
from pbem.web.visit import Done, Member, Visit, address_of

router = APIRouter(prefix="/gm", dependencies=[GM_ONLY])
NEW = "/gm/_new"  # no game's name starts so
FLAGS = ("press", "anonymous", "passwords_only", "hold_reports", "private", "needs_record", "repeat")
MOST_SEATS = 16


def _page(visit: Visit, ruleset: str, **more: Any) -> Response:
    with visit.host.service.read() as work:
        names = joining.game_form(work, ruleset)
    return visit.page(
        "desk_new_game", address_of(NEW, ruleset=names["ruleset"].name), most_seats=MOST_SEATS, **names | more
    )


@router.get("/_new")
def show(visit: Member, ruleset: str = "") -> Response:
    return _page(visit, ruleset)


def _files(visit: Visit, ruleset: AnyRuleset) -> dict[str, GivenFile]:
    """One that was chosen, or else what was pasted."""
    found = {}
    for key in ruleset.file_options:
        if chosen := visit[f"file-{key}-name"]:
            found[key] = GivenFile(chosen, visit.form[f"file-{key}"])
        elif visit[f"text-{key}"]:
            found[key] = GivenFile(key.replace("_", " ").capitalize(), visit.form[f"text-{key}"])
    return found


def _players(visit: Visit) -> list[tuple[str | None, str | None]]:
    found: list[tuple[str | None, str | None]] = []
    for row in range(MOST_SEATS):
        name, address, level = (visit[f"{field}-{row}"] for field in ("seat", "address", "bot"))
        if address and level:
            raise PbemError(f"{name or 'A seat'} has both a player and a bot; give it one or the other.")
        if address or level:
            found.append((name or None, address) if address else (f"{name}:{level}", None))
    return found


def _plan(visit: Visit) -> games.Plan:
    ruleset = load_ruleset(visit["ruleset"])
    flags: dict[str, Any] = {name: bool(visit[name]) for name in FLAGS}
    texts: dict[str, Any] = {name: visit[name] or None for name in ("schedule", "early", "grace", "league", "seed")}
    return games.Plan(
        visit["name"],
        ruleset.name,
        _players(visit),
        timezone=visit["timezone"] or "UTC",
        options=with_files(ruleset, joining.typed_options(visit, ruleset), _files(visit, ruleset)),
        size=visit.number("seats"),
        invited=joining.typed_addresses(visit["invited"]),
        absence_days=visit.number("absence_days"),
        graces=visit.number("graces"),
        min_reliability=visit.number("min_reliability") or 0,
        **flags,
        **texts,
    )


@router.post("/_new")
def create(visit: Member) -> Response:
    def do(plan: games.Plan, work: Work) -> Done:
        mail = desk.last_mail(work)
        hosted = games.open_game(work, plan, starts=bool(visit["start"]))
        facts = {"game": hosted.game, "told": desk.told_since(work, mail), "warnings": players.seated_twice(hosted)}
        return Done(f"/gm/{hosted.game.name}", "created", facts)

    return visit.attempt(lambda: visit.commit(partial(do, _plan(visit))), partial(_page, visit, visit["ruleset"]), NEW)
