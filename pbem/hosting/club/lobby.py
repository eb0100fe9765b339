"""Finding a seat: the list of games, joining one, being matched with others, and taking a seat over."""

from typing import Any

from sqlmodel import col, select

from pbem.errors import PbemError
from pbem.hosting.club import admission, forming, games, handover, seats, standby
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.people import players
from pbem.hosting.people.access import Asker, Place
from pbem.hosting.service import Work
from pbem.hosting.statuses import UNFINISHED, Status
from pbem.rulesets import load_ruleset
from pbem.store.schema import Game
from pbem.trust import Need

MOST_LISTED = 50
_PUBLIC = select(Game).where(Game.status != Status.ENDED, ~col(Game.practice), ~col(Game.private))


def listing(work: Work, address: str) -> list[dict[str, Any]]:
    """Those that are forming first, each with the seats that this person could take."""
    newest = _PUBLIC.order_by(col(Game.status) != Status.FORMING, col(Game.id).desc()).limit(MOST_LISTED)
    rows, player = [], players.find(work, address)
    for game in work.session.exec(newest).all():
        hosted = HostedGame(work, game)
        joinable = seats.has_room(hosted) and not admission.why_not(hosted, player)
        free = (["any name"] if hosted.seating.free_names else seats.open_names(hosted)) if joinable else []
        vacant = (seat.name for seat in hosted.players if seat.for_takeover)
        abandoned = [name for name in vacant if not admission.why_not(hosted, player, name)]
        title, wanted = hosted.ruleset.title, seats.players_wanted(hosted)
        rows.append({"game": game, "title": title, "free": free, "wanted": wanted, "abandoned": abandoned})
    return rows


def _open_to(asker: Asker, hosted: HostedGame, taking_over: str = "") -> None:
    player = players.find(asker.work, asker.address)
    hosted.require(*UNFINISHED)
    if cause := admission.why_not(hosted, player, taking_over):
        raise admission.refusal(cause)
    if hosted.game.origin != "gm":
        admission.require_room_for_a_game(asker.work, player, opens_one=False)


def join(asker: Asker, game: str, wanted: str = "") -> Place:
    hosted = HostedGame.named(asker.work, game)
    _open_to(asker, hosted)
    seats.seat_name(hosted, wanted or None)
    asker.require(Need.ENROL)
    seat = seats.add_seat(hosted, wanted or None, asker.address)
    forming.joined(hosted)
    return Place(hosted, seat)


def play(asker: Asker, name: str) -> Place:
    """A seat in the oldest such game that is forming and open to them, or in a new one. Asking twice gives one seat."""
    work, ruleset, player = asker.work, load_ruleset(name), players.find(asker.work, asker.address)
    if not admission.is_let_in(work, player):
        raise admission.refusal()
    if not ruleset.has_bot:
        raise PbemError(f"{ruleset.title} cannot fill its own seats.", mail="LIST shows the games that you can join.")
    oldest = _PUBLIC.where(Game.ruleset == ruleset.name, Game.status == Status.FORMING).order_by(col(Game.id))
    lobbies = [HostedGame.of(work, game.id) for game in work.session.exec(oldest).all()]
    for hosted in lobbies:
        for seat in hosted.players:
            if (
                player
                and seat.player_id == player.id
                and not (
                    hosted.game.by_invitation or (hosted.game.origin == "create" and hosted.game.maker_id == player.id)
                )
            ):
                asker.require(Need.ENROL)
                return Place(hosted, seat)
    for hosted in lobbies:
        if seats.has_room(hosted) and not admission.why_not(hosted, player):
            return join(asker, hosted.game.name)
    return forming.create(asker, forming.Wish(games.free_name(work, ruleset.name), ruleset.name), "play")


def take_over(asker: Asker, game: str, name: str) -> Place:
    hosted = HostedGame.named(asker.work, game)
    seat = hosted.seat(name)
    _open_to(asker, hosted, seat.name)
    if not seat.for_takeover:
        raise PbemError("That seat is not open for takeover.", mail="LIST shows those that are.")
    player = asker.player(Need.ENROL)
    handover.replace_player(hosted, seat, asker.address)
    standby.leave(asker.work, player.id)
    return Place(hosted, seat)
