"""Who may play here, and who may sit in which game."""

from sqlmodel import col, func, select

from pbem.errors import PbemError
from pbem.hosting.club import seats, standings
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.people import held_requests, players
from pbem.hosting.people.access import Asker
from pbem.hosting.sending import alerts
from pbem.hosting.sending.outbox import tell_address, tell_person
from pbem.hosting.service import Work
from pbem.hosting.statuses import Status
from pbem.store.schema import Attendance, Game, Invitation, Player, Seat
from pbem.trust import Need

CLOSED = (
    "This club is closed, so only its members can start games. You can join a game that the GM has left open, "
    "or ask to be let in."
)


def refusal(cause: str = CLOSED) -> PbemError:
    """For a cause that `why_not` gave."""
    return PbemError(cause, mail="LIST shows those games, and APPLY asks." if cause == CLOSED else "")


def is_let_in(work: Work, player: Player | None) -> bool:
    return work.config.club.open or bool(player and player.member)


def apply(asker: Asker) -> bool:
    """Says whether they are in already."""
    work, player = asker.work, asker.player(Need.ENROL)
    if not (is_let_in(work, player) or player.applied_at):
        player.applied_at = work.now
        who = f"{player.name or 'Someone'} ({asker.address})"
        text = f"{who} would like to play here. `pbem player admit {asker.address}` lets them in."
        alerts.alert(work, f"applicant {player.id}", "Someone asks to be let in", text)
    return is_let_in(work, player)


def applicants(work: Work) -> list[Player]:
    waiting = select(Player).where(col(Player.applied_at).is_not(None), ~col(Player.member))
    return list(work.session.exec(waiting.order_by(col(Player.applied_at))))


def admit(work: Work, typed: str, let_in: bool = True) -> None:
    address = seats.checked_address(work, typed)
    player = players.ensure(work, address)
    if let_in and not player.member:
        web = work.config.web
        tell_person(work, address, "admitted", address=work.config.service.address, url=web and web.url)
    player.member, player.applied_at = let_in or player.member, None
    alerts.resolve(work, f"applicant {player.id}")


def invite(hosted: HostedGame, typed: str) -> None:
    """Once anyone is invited, no one else may join."""
    work, game, address = hosted.work, hosted.game, seats.checked_address(hosted.work, typed)
    if not seats.has_room(hosted):
        raise PbemError(f"{game.name} has no open seat to invite anyone to.")
    player = players.ensure(work, address)
    if not _is_invited(hosted, player):
        work.add(Invitation(game_id=game.id, player_id=player.id))
    game.by_invitation = player.member = True
    hosted.log(f"{address} was invited.")
    held = held_requests.hold(work, held_requests.ENROL, address, {"verb": "JOIN", "arguments": [game.name, ""]})
    tell_address(hosted, address, "invitation", held=held, free_names=hosted.seating.free_names)


def invited(hosted: HostedGame) -> list[str]:
    asked = select(Invitation.player_id).where(Invitation.game_id == hosted.game.id).order_by(col(Invitation.id))
    return [players.main_address(hosted.work, number) for number in dict.fromkeys(hosted.work.session.exec(asked))]


def _is_invited(hosted: HostedGame, player: Player | None) -> bool:
    asked = select(Invitation.id).where(
        Invitation.game_id == hosted.game.id, Invitation.player_id == (player.id if player else 0)
    )
    return hosted.work.session.exec(asked).first() is not None


def too_unreliable(hosted: HostedGame, player_id: int | None) -> str:
    game = hosted.game
    if not (game.min_reliability or game.needs_record):
        return ""
    share = standings.reliabilities(hosted.work, col(Attendance.player_id) == player_id).get(player_id or 0)
    if share is None:
        return f"{game.name} is for people who have played here before. Try another game first." * game.needs_record
    if round(share * 100, 1) >= game.min_reliability:
        return ""
    needed = f"{game.name} is for people who send {game.min_reliability}% of their turns in time"
    return f"{needed}, and you have sent {share * 100:g}%."


def why_not(hosted: HostedGame, player: Player | None, taking_over: str = "") -> str:
    """Why they cannot take a seat in it, if they cannot."""
    game = hosted.game
    if player and (sat := players.has_sat_in(hosted, player.id, but=taking_over)):
        if any(seat.player_id == player.id and not seat.out for seat in hosted.players):
            return f"You already have a seat in {game.name}."
        if hosted.pace.has_deadlines:  # at a role-playing table, a new character is no rival of the old one
            return (
                f"You have played {sat[0]} in {game.name} and know its secrets, so you cannot take another seat there."
            )
    if _is_invited(hosted, player):
        return ""
    if game.by_invitation and not taking_over:
        return f"{game.name} is by invitation, and you have none. Ask whoever made it."
    if game.origin != "gm" and not is_let_in(hosted.work, player):
        return CLOSED
    return too_unreliable(hosted, player.id if player else None)


def require_room_for_a_game(work: Work, player: Player | None, opens_one: bool) -> None:
    """The limits on games that players make. The GM's own have none."""
    club, made = work.config.club, (Game.origin != "gm", Game.status != Status.ENDED, ~col(Game.practice))
    theirs = select(func.count()).select_from(Seat).join(Game).where(*made, Seat.role == "player")
    if player and work.session.exec(theirs.where(Seat.player_id == player.id)).one() >= club.games_each:
        raise PbemError(
            f"You are in {club.games_each} games that players made, which is the most here. Finish or leave one first."
        )
    if opens_one and work.session.exec(select(func.count()).select_from(Game).where(*made)).one() >= club.games_in_all:
        raise PbemError(f"This club has {club.games_in_all} games that players made, its most. Join one, or try later.")
