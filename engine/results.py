"""A turn's result that comes from a GM or a program. It is an input to the turn, as a sheet is."""

import re

from msgspec import Struct

from engine.dice import Dice
from engine.events import Event

MOST_DICE = MOST_SHUFFLED = 200
_ROLL = re.compile(r"(?i)roll (\d{0,3}) ?d(\d{1,6})(?: ?([+-]) ?(\d{1,6}))?(?: .*)?")


class File(Struct, frozen=True, omit_defaults=True):
    """The host keeps its bytes, under their SHA-256."""

    name: str
    digest: str
    size: int
    picture: bool = False
    executable: bool = False


class Text(Struct, frozen=True):
    text: str = ""  # Markdown
    fixed: bool = False  # it is plain text instead, to be shown as it is
    files: tuple[File, ...] = ()


class Result(Struct, kw_only=True):
    public: Text = Text()
    private: dict[str, Text] = {}
    label: str = ""  # of the next turn
    waiting: list[str] | None = None  # whose orders it takes; by default, all who are not out
    out: list[str] = []
    winners: list[str] = []
    state: list[File] = []  # what is kept for the next turn
    draws: list[str] = []  # every roll and shuffle that the GM asked for, in order


class Told(Event):
    """The host attaches its files to the mail of each who is told."""

    text: Text


def draw(dice: Dice, number: int, request: str) -> str:
    """The outcome of a turn's so-manyth "roll 3d6+1" or "shuffle a, b, c". Raises ValueError for anything else."""
    stream, (verb, _, rest) = dice.stream(f"GM {number}"), request.partition(" ")
    items = [item.strip() for item in rest.split("," if "," in rest else None) if item.strip()]
    if verb.lower() == "shuffle" and 1 < len(items) <= MOST_SHUFFLED:
        return ", ".join(stream.shuffled(items))
    found = _ROLL.fullmatch(request)
    if found is None or not (0 < int(found[1] or 1) <= MOST_DICE and int(found[2]) > 1):
        raise ValueError(request)
    faces, bonus = stream.rolls(int(found[1] or 1), int(found[2])), int(f"{found[3]}{found[4]}" if found[3] else 0)
    return f"{sum(faces) + bonus}" + (f" ({', '.join(map(str, faces))})" if faces[1:] or bonus else "")
