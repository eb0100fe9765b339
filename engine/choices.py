"""The orders that a seat could give, as data: for the order form, the web's pickers, and bots."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct


class Item(Struct, frozen=True):
    """Something that can be taken into an order's list."""

    name: str
    most: int = 1
    counted: bool = True  # it is spelt "2 Miners"; otherwise by its name alone
    picked: int = 0  # how many of it the choice's own `text` takes


class Meter(Struct, frozen=True):
    """A sum that a picker keeps as the player picks, such as a price or the room on a ship."""

    name: str
    has: int | None = None  # before this order, if there is a limit
    items: Mapping[str, int] = {}  # what one of each item adds
    each: int = 0  # what one more of the number adds
    totals: tuple[int, ...] = ()  # in place of `each`: the sum for 1, for 2, and so on


class OrderChoice(Struct, frozen=True, kw_only=True):
    group: str  # a heading, such as "Build" or "Nobles"
    subject: str = ""  # within the group, who or what it is about: a world, a noble, a card
    text: str  # a whole order, in canonical spelling, that would work as it stands
    note: str = ""  # a few words, such as a price
    suggested: bool = False  # it is a good move, and goes on the order form of the mail
    at: str = ""  # the place on the board where it is given, by its name
    to: str = ""  # for a move or an attack, the place where it ends
    # The same order with "{}" where the player's own pick goes: some of `items`, parted by commas, or else a number.
    blank: str = ""
    items: tuple[Item, ...] = ()
    in_return: tuple[Item, ...] = ()  # for a second "{}", as in a trade
    numbers: tuple[int, int] | None = None  # the least and the most
    number: int | None = None  # the one that `text` stands for, unless that is the least
    meters: tuple[Meter, ...] = ()


class Purse(Struct, frozen=True):
    """Something that a seat has to spend this turn."""

    name: str  # in the plural, such as "Solats"
    has: int
    left: int  # after the sheet
    costs: Mapping[int, int] = {}  # by the orders' own `line`


class Caveat(Struct, frozen=True):
    """What the forecast has against one line of a sheet."""

    line: int  # the order's own `line`
    cause: Any  # for the ruleset's caveat.j2 to word; with no such template, a sentence
    fails: bool = True  # the order cannot work; otherwise it may only not be meant
