"""The desk's form for a new game, with all that `pbem game new` takes."""

from dataclasses import replace
from functools import partial
from typing import Any

from fastapi import APIRouter, Response

from engine.ruleset import AnyRuleset
from pbem.errors import PbemError
from pbem.hosting import blobs
from pbem.hosting.club import games, settings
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


def _page(visit: Visit, ruleset: str, **more: Any) -> Response:
    with visit.host.service.read() as work:
        names = joining.game_form(work, visit, ruleset)
        names["programs"] = list(work.config.programs)
        blank = games.drafted(work, games.Plan(names["free_name"], names["ruleset"].name))
    usual = settings.as_typed(blank, names["ruleset"])
    names["settings"] = {name: value for name, value in usual.items() if name not in ("schedule", "timezone")}
    # A browser cannot be given a file back, so a refused one returns as text.
    chosen = {f"text-{key}": file.text for key, file in _files(visit, names["ruleset"]).items()}
    again = replace(visit, form=visit.form | chosen)
    return again.page("desk_new_game", address_of(NEW, ruleset=names["ruleset"].name), **names | more)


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


def _players(visit: Visit, ruleset: AnyRuleset) -> list[tuple[str | None, str | None]]:
    typed = []
    for name in ruleset.seating(ruleset.options({})).names:
        address, level = visit[f"address-{name}"], visit[f"bot-{name}"]
        if address and level:
            raise PbemError(f"{name} has both a player and a bot; give it one or the other.")
        typed += [(name, address or level)] * bool(address or level)
    for line in filter(str.strip, visit["players"].split("\n")):
        name, _, holder = (part.strip() for part in line.partition("="))
        if not (name and holder):
            raise PbemError(f'"{line.strip()[:60]}" is not a seat and its player; write it like Army=ann@example.org.')
        typed.append((name, holder))
    return [(f"{name}:{who}", None) if who in ruleset.bot_levels else (name, who) for name, who in typed]


def _plan(visit: Visit) -> games.Plan:
    ruleset = load_ruleset(visit["ruleset"])
    flags: dict[str, Any] = {name: bool(visit[name]) for name in settings.FLAGS}
    texts: dict[str, Any] = {name: visit[name] or None for name in ("schedule", "early", "grace", "league", "seed")}
    return games.Plan(
        visit["name"],
        ruleset.name,
        _players(visit, ruleset),
        timezone=visit["timezone"] or "UTC",
        options=with_files(ruleset, joining.typed_options(visit, ruleset), _files(visit, ruleset)),
        size=visit.number("seats"),
        invited=joining.typed_addresses(visit["invited"]),
        absence_days=visit.number("absence_days"),
        graces=visit.number("graces"),
        min_reliability=visit.number("min_reliability") or 0,
        program=visit["program"] or None,
        state=blobs.uploads((upload.name, upload.content) for upload in visit.uploads if upload.field == "state"),
        **flags,
        **texts,
    )


@router.post("/_new")
def create(visit: Member) -> Response:
    def do(plan: games.Plan, work: Work) -> Done:
        mail = desk.last_mail(work)
        hosted = games.open_game(work, plan, starts=bool(visit["start"]))
        facts = {"game": hosted.game, "told": desk.told_since(work, mail), "warnings": players.seated_twice(hosted)}
        return Done(f"/gm/{hosted.game.name}", "desk_outcomes:created", facts)

    return visit.attempt(lambda: visit.commit(partial(do, _plan(visit))), partial(_page, visit, visit["ruleset"]), NEW)
