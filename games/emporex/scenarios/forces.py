"""A force in a scenario's words, both ways: "2 upgraded Miners, 1 gift Jumpship (Spacing Guild), Mara"."""

import re
from collections import Counter

from engine.toml_files import known_key
from engine.validation import refuse
from games.emporex.scenarios.file import Words, listed
from games.emporex.slots import kind_names
from games.emporex.tables import Tables
from games.emporex.units import DAMPER, Force, Unit

MOST_UNITS = 999  # in one force
_LOT = re.compile(
    r"(?:(?P<count>\d{1,9}) ?x? )?(?P<marks>(?:(?:upgraded|gift|hired|fixed) )*)"
    r"(?P<kind>[^()]+?)(?: ?\((?P<ally>[^()]+)\))?",
    re.IGNORECASE,
)


def _sellers(tables: Tables, kind: str) -> list[str]:
    return [name for name, ally in tables.allies.items() if kind in ally.sells]


def force_in_words(force: Force, tables: Tables) -> str:
    lots = []
    for unit, count in Counter(force.units).items():
        marks = {
            "upgraded": unit.upgraded,
            "gift": unit.gift,
            "hired": unit.ally and not unit.gift,
            "fixed": unit.rooted,
        }
        number, kind = tables.in_words(count, unit.kind).split(" ", 1)
        is_plain = not unit.ally or _sellers(tables, unit.kind) == [unit.ally]
        lots.append(" ".join([number, *filter(marks.get, marks), kind] + [f"({unit.ally})"] * (not is_plain)))
    return ", ".join([*lots, *force.nobles])


class ForceReader:
    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self.kinds = kind_names("army", "ship", "nuke", "damper", "monster", tables=tables)

    def read(self, where: str, words: Words, owner: str) -> Force:
        force, nobles = Force(), {name.casefold(): name for name in self.tables.nobles.get(owner, ())}
        for item in listed(words):
            name = item.rstrip("0123456789")
            if name.casefold() in nobles:
                force.nobles.append(nobles[name.casefold()] + item[len(name) :])
                continue
            found = _LOT.fullmatch(item[:200])
            if found is None:
                refuse(where, f'"{item[:60]}" is not a number and a kind of unit')
            count = int(found["count"] or 1)
            if len(force.units) + count > MOST_UNITS:
                refuse(where, f"a force may have {MOST_UNITS} units at most")
            force.units += [self._unit(where, found, list(nobles.values()))] * count
        return force

    def _unit(self, where: str, found: re.Match[str], nobles: list[str]) -> Unit:
        kind, marks = self.kinds.find(found["kind"]), found["marks"].lower().split()
        if kind is None:
            if nobles and not found["count"] and not self.kinds.matches(found["kind"]):
                known_key(where, found["kind"], [*nobles, *self.kinds.names], "noble of that House, or unit,")
            refuse(
                where, self.kinds.explain(found["kind"], "unit").replace("in your report", "in the tables").rstrip("?")
            )
        if kind == DAMPER or not (found["ally"] or "gift" in marks or "hired" in marks):
            return Unit(kind, "upgraded" in marks, rooted="fixed" in marks)
        sellers = _sellers(self.tables, kind)
        ally = known_key(where, found["ally"], self.tables.allies, "ally") if found["ally"] else "".join(sellers[:1])
        if not found["ally"] and len(sellers) != 1:
            refuse(where, f"say which ally its {kind} came from, in brackets after it")
        return Unit(kind, "upgraded" in marks, ally, "gift" in marks, "fixed" in marks)
