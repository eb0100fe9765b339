"""The blanks in Emporex's orders. Each looks only at the tables and at what the House can see."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any

from engine.names import Names, either, names_of
from engine.patterns import Pattern, Patterned
from engine.slots import Choice, Counted, Fault, Name, Number, OneOf, Reading, Slot, Words, phrase, vocabulary_of
from games.emporex.actions import Duty, Lot
from games.emporex.house_rules import tables_under
from games.emporex.state import STANDING_FIELDS
from games.emporex.tables import Tables
from games.emporex.units import Pick
from games.emporex.view import View

_COORDINATES = re.compile(r"\(?(\d{1,2}), (\d{1,2})\)?", re.ASCII)
_SOME_NOBLE = re.compile(
    r"(?:(?:one|1) of |an? )?(?:(.+) nobles?|(?:noble|someone|anyone) (?:of|from) (.+))", re.IGNORECASE
)
_ON_THE_SHEET = re.compile(r"\b(?:move|attack|build|purchase|upgrade|bombard|disband|abandon|\d)", re.IGNORECASE)
_COUNT = Number(1, 99)
_MARKS = "UPGRADED", "GIFT"


def kind_names(*roles: str, tables: Tables, also: dict[str, str] | None = None) -> Names:
    kinds = {name: kind for name, kind in tables.units.items() if kind.role in roles}
    aliases = {alias: name for name, kind in kinds.items() for alias in (*kind.aliases, kind.plural, kind.singular)}
    return Names(kinds, {alias: name for alias, name in (aliases | (also or {})).items() if alias and name in kinds})


class Place(Name):
    """A system by its name, or by its column and row."""

    def read(self, words: Words, view: View | None) -> Reading | None:
        if len(words) == 3 and view and (found := _COORDINATES.fullmatch(phrase(words))):
            words = (view.map.chart.name_at.get((int(found[1]), int(found[2])), ""),)
        return super().read(words, view)

    def read_back(self, spelling: str, view: View | None) -> str | None:
        return spelling if view and spelling in view.worlds else super().read_back(spelling, view)

    def fault(self, words: Words, view: View | None) -> Fault:
        if view and (found := _COORDINATES.fullmatch(phrase(words))):
            return Fault(3, f"There is no {self.noun} at {found[1]},{found[2]}. Check the column and row on your map.")
        if view and (system := view.map.chart.names.find(phrase(words))):
            return Fault(3, f"{system} is not a world. Name a world here.")
        return super().fault(words, view)


class Picked(Name):
    """A kind of unit, perhaps after UPGRADED or GIFT."""

    def vocabulary(self, view: Any) -> Sequence[Names] | None:
        return [*(super().vocabulary(view) or ()), names_of(_MARKS)]

    def read(self, words: Words, view: Any) -> Reading | None:
        mark: Any = words[0].upper() if _marked(words) else ""
        kind = self.names(view).find(" ".join(words[1:] if mark else words))
        return (Pick(kind, mark), f"{mark} {kind}" if mark else kind) if kind else None

    def read_back(self, spelling: str, view: Any) -> Any:
        return Pick(spelling) if super().read_back(spelling, view) else None

    def fault(self, words: Words, view: Any) -> Fault:
        if len(words) > 1 and _COUNT.read(words[:1], view) and self.read(words[1:], view):
            return Fault(2, f'Name the kind of unit without a number: "{phrase(words[1:])}".')
        return super().fault(words[1:] if _marked(words) else words, view)


def _marked(words: Words) -> bool:
    return len(words) > 1 and words[0].upper() in _MARKS


class Lots(Counted):
    """So many units of a kind, in the plural where it has one."""

    @cached_property
    def _small_lots(self) -> dict[str, Lot]:
        lots = [Lot(count, Pick(kind)) for kind in self.item.names(None).names for count in range(1, 20)]
        return {str(lot): lot for lot in lots}

    def spell(self, count: int, value: Pick, spelling: str) -> str:
        return str(Lot(count, value))

    def read_back(self, spelling: str, view: Any) -> Lot | None:
        return self._small_lots.get(spelling)

    def fault(self, words: Words, view: Any) -> Fault:
        if words[0].lower() == "all":
            return Fault(3, "ALL stands alone, as in MOVE ALL FROM Mox TO Eden. In a list, give a number.")
        return super().fault(words, view)


class Rival(Name):
    def fault(self, words: Words, view: View) -> Fault:
        if view.seat and phrase(words).lower() == view.seat.lower():
            return Fault(3, f"{view.seat} is your own House. Name {either(self.names(view).names)}.")
        if mate := names_of(tuple(view.mates)).find(phrase(words)):
            return Fault(3, f"{mate} is your team-mate. Name {either(self.names(view).names)}.")
        return super().fault(words, view)


class Victim(Rival):
    """A rival, perhaps as the House of some noble: "one of Gurati's nobles"."""

    def vocabulary(self, view: Any) -> Sequence[Names] | None:
        return [*(super().vocabulary(view) or ()), names_of(("Nobles", "Someone", "Anyone"))]

    def read(self, words: Words, view: Any) -> Reading | None:
        found = _SOME_NOBLE.fullmatch(phrase(words))
        return super().read(((found[1] or found[2]),) if found else words, view)


class Cancellable(OneOf):
    def fault(self, words: Words, view: Any) -> Fault:
        if _ON_THE_SHEET.search(phrase(words)):
            return Fault(3, "CANCEL is for standing orders. To take a line off your sheet, write DROP and its number.")
        return super().fault(words, view)


class Dealt(Name):
    """An ally that is in this game. Names are matched against all allies, so a prefix means the same in every game."""

    def read(self, words: Words, view: View) -> Reading | None:
        found = [ally for ally in self.names(view).matches(" ".join(words)) if ally in view.allies]
        return (found[0], found[0]) if len(found) == 1 else None

    def read_back(self, spelling: str, view: View) -> str | None:
        return spelling if spelling in view.allies else None

    def fault(self, words: Words, view: View) -> Fault:
        if ally := self.names(view).find(phrase(words)):
            return Fault(3, f"{ally} was not dealt in this game. Your report lists the allies that were.")
        return super().fault(words, view)


class ByKeyword(Patterned):
    """One of several patterns, told apart by their first word."""

    def __init__(self, slots: dict[str, Slot], *patterns: tuple[str, Callable[..., Duty]]) -> None:
        self.patterns: dict[str, list[Pattern]] = {}
        for text, make in patterns:
            for keyword in text.split()[0].split("|"):
                self.patterns.setdefault(keyword, []).append(Pattern(text, make, slots, _defaults(text)))
        self.keywords = Choice(*dict.fromkeys(text.split()[0].split("|")[0] for text, _ in patterns))
        self.outline = f"(?:{self.keywords.outline})(?: .+)?"

    def vocabulary(self, view: Any) -> Sequence[Names] | None:
        return vocabulary_of(self.patterns_inside(), view)

    def patterns_inside(self) -> list[Pattern]:
        return list(dict.fromkeys(pattern for patterns in self.patterns.values() for pattern in patterns))

    def read(self, words: Words, view: Any) -> Reading | None:
        for pattern in self.patterns.get(words[0].upper(), ()):
            if reading := pattern.read(words, view):
                return reading
        return None

    def read_back(self, spelling: str, view: Any) -> Any:
        for pattern in self.patterns.get(spelling.partition(" ")[0], ()):
            if duty := pattern.read_back(spelling, view):
                return duty
        return None

    def fault(self, words: Words, view: Any) -> Fault:
        patterns = self.patterns.get(words[0].upper())
        if patterns is None:
            fault = self.keywords.fault(words[:1], view)
            return Fault(max(fault.sureness, 1), fault.message)
        _, fault = max((pattern.best_fault(words, view) for pattern in patterns), key=lambda found: found[0])
        usage = "  or  ".join(pattern.usage for pattern in patterns)
        return Fault(3, fault.message if fault.sureness else f"Write that action as: {usage}")


def _defaults(pattern: str) -> dict[str, str]:
    return {"target": "EARLIER"} if pattern.startswith("PLAN") else {}


def _duty(action: Any, **fields: Any) -> Duty:
    return Duty(action, **{name: value for name, value in fields.items() if value})


class AnyNoble(Name):
    """A name that any House's noble might bear, so that reading it tells nothing of who is alive."""

    def read(self, words: Words, view: Any) -> Reading | None:
        name = words[0].rstrip("0123456789")
        found = super().read((name,), view) if len(words) == 1 and len(words[0]) < len(name) + 4 else None
        return (found[0] + words[0][len(name) :],) * 2 if found else None

    def fault(self, words: Words, view: Any) -> Fault:
        return Fault(1, f'No noble is called "{phrase(words)}". Leave the name out to strike at any of them.')


def _rivals(view: View) -> list[str]:
    return [house for house in view.houses if house not in view.team]


def noble_names(tables: Tables) -> Names:
    return names_of(tuple(name for names in tables.nobles.values() for name in names))


def ally_names(tables: Tables) -> Names:
    return Names(tables.allies, {ally.replace("5th", "Fifth"): ally for ally in tables.allies})


@lru_cache(maxsize=64)
def slots_under(house_rules: str) -> dict[str, Slot]:
    tables = tables_under(house_rules)
    units = kind_names("army", "ship", "nuke", "damper", tables=tables)
    unit = Picked("unit", units)
    own_noble = Name("noble of yours", lambda view: view.nobles, acts=True)
    ally = Dealt("ally", ally_names(tables))
    envoy_world = Name("world with an action", Names(tables.worlds_with["diplomacy"]))
    slots: dict[str, Slot] = {
        "n": _COUNT,
        "nukes": Number(1, 99, noun="nuke"),
        "Solats": Number(1, 999, noun="Solat"),
        "kind": Name("unit", units),
        "unit": unit,
        "army": Picked("army", kind_names("army", tables=tables)),
        "world": Place("world", Names(tables.worlds)),
        "place": Place("system", lambda view: view.map.chart.names if view else tables.worlds),
        "house": Rival("rival House", _rivals),
        "victim": Victim("rival House", _rivals),
        "nuke": Name("nuke", kind_names("nuke", tables=tables)),
        "hirelings": Name("army that takes a wage", Names(tables.wages)),
        "team-mate": Name("House", lambda view: view.houses),
        "noble": own_noble,
        "their noble": AnyNoble("noble", noble_names(tables)),
        "ally": ally,
        "your world": envoy_world,
        "n unit | noble": OneOf(Lots(unit, Lot), own_noble),
        "RECRUIT | BATTLE | noble | ally": OneOf(Choice("RECRUIT", "BATTLE"), own_noble, ally),
        "verb | noble | ally": Cancellable(Choice(*STANDING_FIELDS), own_noble, ally, envoy_world),
    }
    return slots | {"action": ByKeyword(slots, *_ACTIONS)}


_ACTIONS = (
    ("DIPLOMACY <target:world>", partial(_duty, "DIPLOMACY")),
    ("INTRIGUE <target:ally>", partial(_duty, "INTRIGUE")),
    ("ASSASSINATE|ASSASSINATION <target:victim> [<noble:their noble>] [AT <at:place>]", partial(_duty, "ASSASSINATE")),
    ("ASSASSINATE <noble:their noble> [AT <at:place>]", partial(_duty, "ASSASSINATE")),
    ("SABOTAGE INDUSTRY AT|ON <at:world>", partial(_duty, "SABOTAGE", target="INDUSTRY")),
    ("SABOTAGE <target:house> [<unit>] [AT <at:place>]", partial(_duty, "SABOTAGE")),
    ("INCOME [AT|ON <at:world>]", partial(_duty, "INCOME")),
    ("GOVERN [AT|ON <at:world>]", partial(_duty, "GOVERN")),
    ("PLAN [<target:EARLIER|LATER>]", partial(_duty, "PLAN")),
    ("FOCUS <cargo:n unit | noble>... TO <target:world> [AT <at:world>]", partial(_duty, "FOCUS")),
    ("RECRUIT", partial(_duty, "RECRUIT")),
    ("REST", partial(_duty, "REST")),
)
