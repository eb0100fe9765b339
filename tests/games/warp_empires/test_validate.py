import msgspec
import pytest

from engine.ruleset import RuleError
from games.warp_empires import DARK_SUN
from tests.games.warp_empires.table import Table


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("stacks.York.units", ["Sorcerer King", "Dragon"], 'stacks.York is wrong: there is no unit of theirs "Dragon"'),
        ("stacks.York.units", ["Druid"], "exactly one Sorcerer King"),
        ("stacks.Kent", {"owner": "Kalak", "units": []}, "has no units"),
        ("stacks.Silt", {"owner": "Kalak", "units": ["Druid"]}, "no passable territory"),
        ("markers.Alba", "Kalak", "no territory with revenue"),
        ("markers.Kent", "Oronis", "no living seat"),
        ("players.Kalak.gold", -1, "below 0"),
        ("players.Kalak.hand", ["March"] * 8, "7 cards at most"),
        ("players.Kalak.offer", ["Sorcerer King"], "no chit"),
        ("decks.shared.pile", ["Joker"], "no card"),
        ("piles", {}, "exactly these entries"),
        ("atlas.territories.York.borders", ["Rome"], "in return"),
        ("mover", "Oronis", "no living seat"),
    ],
)
def test_an_edit_that_breaks_the_game_is_refused(path, value, message):
    edited = entry = msgspec.json.decode(DARK_SUN.dump(Table().state))
    *outer, key = path.split(".")
    for name in outer:
        entry = entry[name]
    entry[key] = value
    with pytest.raises(RuleError, match=message):
        DARK_SUN.validate(DARK_SUN.load(msgspec.json.encode(edited)))
