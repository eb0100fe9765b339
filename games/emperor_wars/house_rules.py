"""A game's own tables, and whether they make a game that can be played."""

import re
from functools import lru_cache

from msgspec.structs import replace

from engine.house_rules import lay_over
from engine.validation import known, refuse
from games.emperor_wars.tables import (
    BARREN,
    DIPLOMACY,
    MEGACITY,
    REBELS,
    SYMBIOTS,
    TABLES,
    TREACHERY,
    Effect,
    EventCard,
    Row,
    Tables,
)

_NAME = re.compile(r"[^\W\d_][^\W_]*(?:[ '-][^\W_]+){0,5}")
_LONGEST_NAME = 30
# Orders, scenarios and the picture have their own use for these.
_RESERVED = (REBELS, SYMBIOTS, "Vacant", "Deck", "Nobody", "Nothing", "Threats", "Church", "Guild")
_AIMS: dict[Effect, str] = {
    **dict.fromkeys(("treaty", "drain", "steal", "excommunicate", "inquisition"), "house"),
    **dict.fromkeys(("city", "rebellion", "treachery"), "planet"),
}
_NEED_AN_AMOUNT = ("gain", "drain", "steal", "treachery", "draw", "embargo")
_SOLE_CARDS: dict[Effect, str] = {"treachery": TREACHERY, "negate": DIPLOMACY}
_SCEPTERS_LAST = "scepters can only change hands, so take another stock"


@lru_cache(maxsize=256)
def tables_under(house_rules: str) -> Tables:
    if not house_rules:
        return TABLES
    tables = lay_over(TABLES, house_rules)
    tables = replace(tables, events=tuple(map(_aimed, tables.events)))
    for check in (_names, _fixtures, _planets, _intrigues, _techs, _events, _battles):
        check(tables)
    return tables


def _aimed(card: EventCard) -> EventCard:
    """A new card need not say what its effect implies."""
    aim = _AIMS.get(card.effect)
    if card.on not in (None, aim):
        refuse(f"events.{card.name}.on", f'the effect "{card.effect}" is played on {f"a {aim}" if aim else "nothing"}')
    return replace(card, on=aim)


def _names(tables: Tables) -> None:
    taken = {name.casefold(): "the game itself" for name in _RESERVED}
    shared = ("houses", "planets", "imperial_planets", "ministries", "techs", "events")  # one order may take any
    for table in (*shared, "planet_types", "intrigues", "war", "symbiot"):
        rows: tuple[Row, ...] = getattr(tables, table)
        for row in rows:
            where = f"{table}.{row.name}"
            if not all(_NAME.fullmatch(name) and len(name) <= _LONGEST_NAME for name in (row.name, *row.aliases)):
                refuse(where, f"a name is a few words that start with a letter, {_LONGEST_NAME} characters at most")
            if table == "houses" and not row.name.isalnum():
                refuse(where, "the name of a House is one word; put any other spelling in its aliases")
            if table in shared and taken.setdefault(row.name.casefold(), table) != table:
                refuse(where, f"that name is used by {taken[row.name.casefold()]}; choose another")


def _fixtures(tables: Tables) -> None:
    """What the rules speak of by name."""
    for table in ("imperial_planets", "ministries"):
        standard, here = ([row.name for row in getattr(each, table)] for each in (TABLES, tables))
        if here != standard:
            refuse(table, f"the rules need just {', '.join(standard)}; change their numbers only")
    for name in (BARREN, MEGACITY):
        if name not in tables.planet_type:
            refuse("planet_types", f"planets can become {name}, so it cannot be removed")
    eye, *fleets = tables.ministries
    if eye.fleets or eye.starships or not all(post.fleets for post in fleets):
        refuse("ministries", f"the {eye.name} has no fleets, and each of the others needs at least 1")


def _planets(tables: Tables) -> None:
    for planet in tables.planet.values():
        known(f"The type of {planet.name}", [planet.type], tables.planet_type, "type of planet")
    for kind in tables.planet_types:
        if (kind.name == MEGACITY) == bool(kind.cities):
            refuse(f"planet_types.{kind.name}.cities", f"it is 0 for a {MEGACITY}, and at least 1 for any other type")
    if (dealt := tables.start.planets * len(tables.houses)) > len(tables.planets):
        refuse("start.planets", f"the deal needs {dealt} planets, and there are {len(tables.planets)}; add some")


def _intrigues(tables: Tables) -> None:
    standard = {row.name: row for row in TABLES.intrigues}
    for row in tables.intrigues:
        where, usual = f"intrigues.{row.name}", standard.get(row.name)
        if usual and (row.aimed, bool(row.die), bool(row.cards)) != (usual.aimed, bool(usual.die), bool(usual.cards)):
            refuse(where, "only the numbers that it has can change, and not to 0; or remove it and add another")
        if not usual and (row.cards or not row.die):
            refuse(where, 'a new intrigue gains a roll of some stock, as in { stock = "guild", die = 6 }')
        if row.die and row.stock == "scepters" and not row.aimed:
            refuse(where, _SCEPTERS_LAST)


def _techs(tables: Tables) -> None:
    for tech in tables.techs:
        if bool(tech.helps) != bool(tech.bonus) or not (tech.industry or tech.fleet_discount or tech.bonus):
            refuse(f"techs.{tech.name}", "it needs industry, or fleet_discount, or both helps and bonus")


def _events(tables: Tables) -> None:
    for card in tables.events:
        where = f"events.{card.name}"
        if card.effect in _NEED_AN_AMOUNT and not card.amount:
            refuse(where, f'the effect "{card.effect}" needs an amount of 1 or more')
        if card.stock == "scepters" and card.effect != "steal":
            refuse(where, _SCEPTERS_LAST)
    for effect, name in _SOLE_CARDS.items():
        for row in tables.fate.values():
            if (row.name == name) != (isinstance(row, EventCard) and row.effect == effect):
                refuse(f"The card {row.name}", f'{name}, and no other card, has the effect "{effect}"')


def _battles(tables: Tables) -> None:
    battle = tables.battle
    dealt = 2 * battle.cards + battle.more_fleets_cards + max(card.extra_cards for card in tables.planet.values())
    if dealt > len(tables.war):
        refuse("battle.cards", f"a battle may deal {dealt} cards, and the War deck has {len(tables.war)}")
    for key, faces in (("planet_on", battle.planet_on), ("scepter_on", battle.scepter_on)):
        if len(set(faces)) < len(faces):
            refuse(f"battle.{key}", "it has a face of the die twice")
