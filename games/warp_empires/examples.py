"""The examples in HELP and the rulebook, put in the names of a game's own module."""

import re
from copy import copy
from typing import TypeVar

from engine.grammar import Grammar
from games.warp_empires.maps import fixed_map
from games.warp_empires.module import Card, Module, Unit

A = TypeVar("A")
_PLACES = ("York", "Kent", "Paris", "Rome")  # in the examples, each is further from the first, which is a capital
_RIVAL = "Hamanu"


def _unit_like(model: Unit, module: Module) -> str:
    def difference(name: str) -> tuple[bool, bool, int]:
        kind = module.units[name]
        return kind.fort != model.fort, bool(kind.count) != bool(model.count), abs(kind.force - model.force)

    return min(module.units, key=difference)


def _card_like(model: Card, module: Module) -> str:
    def difference(name: str) -> tuple[bool, bool, bool]:
        card = module.cards[name]
        return card.effect != model.effect, card.battle != model.battle, card.effect in ("move", "gold", "foresee")

    return min(module.cards, key=difference)


def _places(module: Module) -> list[str]:
    if not module.maps:
        return list(module.random_map.names) if module.random_map else []
    name, plan = next(iter(module.maps.items()))
    atlas = fixed_map(module, name)
    if all(place in atlas for place in _PLACES):
        return list(_PLACES)
    return list(atlas.distances(plan.capitals[0][0]))


def stand_ins(standard: Module, module: Module) -> dict[str, str]:
    """For each of the standard module's names, the same one, or else the most like it."""
    places = _places(module)
    return (
        {name: name if name in module.units else _unit_like(unit, module) for name, unit in standard.units.items()}
        | {name: name if name in module.cards else _card_like(card, module) for name, card in standard.cards.items()}
        | {place: places[at % len(places)] for at, place in enumerate(_PLACES)}
        | {_RIVAL: _RIVAL if _RIVAL in module.seats.names else module.seats.names[1]}
    )


def with_examples(grammar: Grammar[A], names: dict[str, str]) -> Grammar[A]:
    pattern = re.compile("|".join(map(re.escape, sorted(names, key=len, reverse=True))))
    reworded = copy(grammar)
    reworded.reference = [
        form._replace(example=pattern.sub(lambda found: names[found[0]], form.example)) for form in grammar.reference
    ]
    return reworded
