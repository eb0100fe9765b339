"""Events and ships that house rules add."""

from itertools import islice

import pytest

from engine.playtest import Playtest
from engine.ruleset import RuleError
from games.emporex import RULESET
from games.emporex.events import RandomEvent
from pbem.reports.preview import preview
from tests.games.emporex.sector import Sector
from tests.games.emporex.test_properties import check_turn, wild_turns
from tests.games.emporex.test_random_events import bring
from tests.games.emporex.test_reports import flat

DARK_AGE = '[events]\n"Dark Age" = { totals = [9, 18], effects = ["fading suns", "Blademaster", "Blademaster"] }'
SHIPS = """
[units]
Freighter = { role = "ship", cost = 7, capacity = 6 }
Courier = { role = "ship", cost = 3, capacity = 1 }
[setup]
units = { Freighter = 1, Courier = 1 }
every_homeworld_sells = ["House Troops", "Freighter", "Courier"]
"""


def test_an_added_event_has_each_of_its_effects_and_takes_its_totals_from_the_others():
    sector = bring(Sector(house_rules=DARK_AGE), 9)
    assert (sector.one(RandomEvent).name, sector.income("Lortran"), sector.house.blademasters) == ("Dark Age", 4, 2)
    assert "Dark Age. Every world's income falls by 1 for good. The next" in flat(preview(sector, "Gurati").text)
    assert bring(Sector(house_rules=DARK_AGE), 8).one(RandomEvent).name == "Traitor"


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ('[events]\nPlague = { totals = [9], effects = ["Armagedon Virus"] }', 'the nearest is "Armageddon Virus"'),
        ("[events]\nPlague = [9]\nTraitor = [8]", "it is new, so say what it does"),
        ('[events]\nPlague = { totals = [19], effects = ["Traitor"] }', "events.Plague has the total 19"),
        ('[events]\nTraitor = "remove"', "brings nothing"),
        ('[units]\nFreighter = { role = "ship", capacity = 6 }', "needs a price"),
        ('[events]\nPlague = { effects = ["Traitor"] }', "events.Plague.totals is missing"),
        ("[units]\nFreighter = { cost = 9, capacity = 6 }", 'add role = "ship"'),
        ('[units]\nFreighter = { role = "ship", psychic = true }', "only an army can have that"),
    ],
)
def test_a_faulty_event_or_ship_is_refused_with_its_cause(rules, cause):
    with pytest.raises(RuleError, match=cause):
        Sector(house_rules=rules)


def harbour():
    return Sector(house_rules=SHIPS).put("Lortran", "Lortran", "1 Courier, 1 Jumpship, 1 Freighter, 12 House Troops")


def test_each_route_gets_the_smallest_ship_that_is_enough():
    lines = (f"MOVE {n} House Troops FROM Lortran TO {to}" for n, to in ((2, "Marx"), (1, "Eden"), (5, "Mox")))
    sector = harbour().run("\n".join(lines))
    assert [sector.at("Lortran", place) for place in ("Mox", "Marx", "Eden")] == [
        {"House Troops": 5, "Freighter": 1},
        {"House Troops": 2, "Jumpship": 1},
        {"House Troops": 1, "Courier": 1},
    ]


def test_ships_of_all_kinds_fill_up_and_hold_no_more():
    assert harbour().run("MOVE ALL FROM Lortran TO Mox").at("Lortran", "Lortran") == {"House Troops": 2}
    sector = harbour().run("MOVE 11 House Troops FROM Lortran TO Mox")
    assert sector.snags == ["no room"]
    assert "(Jumpship: 3, Freighter: 6, Courier: 1)" in flat(preview(sector, "Lortran").text)


def test_bots_and_wild_players_can_use_them():
    game = Playtest(RULESET, options={"house_rules": SHIPS})
    orders = [order.text for _ in islice(game.turns(), 10) for sheet in game.sheets for order in sheet.orders]
    assert not game.refused
    assert any(text.startswith("MOVE") and "Freighter" in text for text in orders)
    for game, *before in wild_turns(1, 8, house_rules=SHIPS + DARK_AGE):
        check_turn(game, *before)
