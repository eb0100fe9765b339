"""A GM's edit that the game could not be played on from is refused."""

import json

import pytest

from engine.ruleset import RuleError
from games.emperor_wars import RULESET
from tests.games.emperor_wars.table import Table


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("secrets.Hazat.hand", ["Peace"], "Peace must be in the hands and the Fate deck exactly once"),
        ("secrets.Hazat.standing.vote", ["Hazzat"], 'no House "Hazzat" .the nearest is "Hazat"'),
        ("secrets.Hazat.standing.duel", ["Hazat"], "two different Houses"),
        ("realm.houses.Hazat.scepters", 6, "add up to 25, not 26"),
        ("realm.houses.Hazat.firebirds", -1, "cannot be below 0"),
        ("realm.houses.Hazat.nobles", 0, "needs a noble and a planet"),
        ("realm.houses.Hazat.techs", ["Peace"], "A tech of Hazat"),
        ("realm.houses.Hazat.eliminated", True, "The holder of Delphi"),
        ("realm.planets.Cadiz.cities", 4, "from 0 to 3 cities"),
        ("realm.planets.Cadiz.holder", None, "The holder of Cadiz"),
        ("realm.planets.Stigmata.holder", "Hazat", "Minister of the Stigmata Fleet"),
        ("realm.planets.Byzantium II.holder", "Hazat", "terms must be from 1"),
        ("realm.ministries.Imperial Fleet.fleets", 3, "2 fleets at most"),
        ("realm.rogue_since", 1, "Nobody holds Byzantium II"),
        ("realm.turn", 21, "from 1 to the turn limit"),
        ("planet_deck.pile", [], "exactly once"),
    ],
)
def test_an_impossible_edit(path, value, message):
    edited = place = json.loads(RULESET.dump(Table().state))
    *parents, last = path.split(".")
    for key in parents:
        place = place[key]
    place[last] = value
    with pytest.raises(RuleError, match=message):
        RULESET.validate(RULESET.load(json.dumps(edited)))
