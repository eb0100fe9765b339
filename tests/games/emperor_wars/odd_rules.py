"""House rules written at random, with numbers at the ends of their ranges."""

from typing import get_args

from engine.toml_files import as_toml
from games.emperor_wars.tables import TABLES, Effect, Stock

_RANGES = {
    "start": {"planets": (1, 3), "scepters": (0, 99), "fleets": (0, 99), "nobles": (1, 99)},
    "prices": {"card": (0, 99), "upkeep": (0, 99), "city": (0, 99), "tech": (0, 99), "fleet": (1, 99)},
    "rules": {"hand_limit": (1, 20), "favor_votes": (0, 99), "terms_to_win": (2, 99), "rogue_turns": (1, 20)},
    "battle": {"cards": (1, 12), "redraws": (0, 10), "per_type": (1, 20), "rebel_fleets": (0, 99)},
}
_EFFECTS = [effect for effect in get_args(Effect) if effect not in ("treachery", "negate")]
_STOCKS = [stock for stock in get_args(Stock) if stock != "scepters"]


def odd_rules(dice):
    rules = {
        table: {key: dice.choice(ends) for key, ends in keys.items() if dice.roll() == 1}
        for table, keys in _RANGES.items()
    }
    for table, most in (("houses", 3), ("planets", 5), ("intrigues", 9), ("war", 30), ("techs", 25), ("events", 23)):
        going = dice.shuffled(getattr(TABLES, table))[: dice.choice((0, 1, most))]
        rules[table] = {row.name: "remove" for row in going}
    for name in ("Aardvark", "Bumblebee", "Chinchilla")[: dice.below(4)]:
        stock, amount = dice.choice(_STOCKS), dice.choice((1, 99))
        rules["houses"][name] = {"emblem": "beast", "bid_bonus": dice.below(9), "extra_cards": dice.choice((0, 10))}
        rules["planets"][f"New {name}"] = {"type": dice.choice(list(TABLES.planet_type)), "extra_cards": dice.below(3)}
        rules["events"][f"{name} Plot"] = {"effect": dice.choice(_EFFECTS), "stock": stock, "amount": amount}
        rules["intrigues"][f"{name} Gossip"] = {"stock": stock, "die": amount, "aimed": dice.roll() > 3}
        rules["techs"][f"{name} Lore"] = {dice.choice(("industry", "fleet_discount")): amount}
        note = dice.choice(("cost", "draws", "per_holy", "kills_fleets", "kills_nobles"))
        rules["war"][f"{name} Legion"] = {"type": "Infantry", "force": amount, note: dice.choice((1, 10))}
    return as_toml(rules)
