"""What a player sets for themselves: a name, a time zone, a format, notes, and whose press they do not want."""

import re

from pbem.errors import PbemError
from pbem.hosting.hosted_game import GM
from pbem.hosting.people.access import Asker, Place
from pbem.hosting.sending.press import ANONYMOUS
from pbem.schedule import parse_zone
from pbem.trust import Need

FORMATS = {"all": "all", "both": "all", "html": "html", "text": "text", "plain": "text", "json": "json"}
LONGEST_NAME = 40
LONGEST_NOTE = 4000


def checked_name(typed: str) -> str:
    name = " ".join(typed.split()).strip("\"'")
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()) or re.search(r"[@<>]|://", name):
        raise PbemError(f"A name needs 1 to {LONGEST_NAME} characters, with no @, < or > and no link, as in Ann.")
    return name


def set_name(asker: Asker, typed: str) -> str:
    player = asker.player(Need.PROFILE)
    player.name, player.name_chosen = checked_name(typed), True
    return player.name


def _prefer(asker: Asker, setting: str, value: str, game: str) -> list[Place]:
    """With no game named it is the person's own, and holds in later games too."""
    covered = asker.places(Need.PLAY, game)
    for _, seat in covered:
        setattr(seat, setting, value)
    if asker.speaks_for_the_person and not game:
        setattr(asker.player(Need.PROFILE), setting, value)
    return covered


def set_timezone(asker: Asker, typed: str, game: str = "") -> tuple[str, list[Place]]:
    zone = parse_zone(typed)
    return zone, _prefer(asker, "timezone", zone, game)


def set_format(asker: Asker, typed: str, game: str = "") -> tuple[str, list[Place]]:
    if typed.lower() not in FORMATS:
        raise PbemError("Choose ALL, HTML, TEXT or JSON.")
    return FORMATS[typed.lower()], _prefer(asker, "format", FORMATS[typed.lower()], game)


def set_note(asker: Asker, text: str, adding: bool = False) -> str:
    """It heads the seat's later reports as they are mailed, and is in no stored one."""
    _, seat = asker.place(Need.PLAY)
    note = f"{seat.note}\n{text}".strip() if adding else text.strip()
    if len(note) > LONGEST_NOTE:
        raise PbemError(f"Your notes on a game may have {LONGEST_NOTE} characters. Clear them, or write less.")
    seat.note = note
    return note


def mute(asker: Asker, typed: str, on: bool = True) -> str:
    """The muted seat is not told. Gives its name."""
    hosted, seat = asker.place(Need.PLAY)
    name = ANONYMOUS if typed.lower() == ANONYMOUS.lower() else hosted.seat(typed, gm=True).name
    if name in (GM, seat.name):
        raise PbemError("You can mute any other player, or ANONYMOUS, but not the GM or yourself.")
    seat.muted = [other for other in seat.muted if other != name] + [name] * on
    return name
