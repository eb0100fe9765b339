"""A turn's battles as battles.j2 lays them out: place by place, and then the table of dice."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import zip_longest
from typing import NamedTuple

from engine.events import Event
from games.emporex.events import Battle, NukeFired, Volley
from games.emporex.options import EmporexOptions
from games.emporex.units import Unit

_ROUNDS_FOR_A_SEAT, _ROUNDS_IN_PUBLIC = 30, 60  # in the table, shared among its battles


class DiceRow(NamedTuple):
    label: str
    side: str
    volleys: Sequence[Volley]  # one; both of a round in which none died; or none, for rounds that are summed up
    killed: str = ""
    first_strike: bool = False
    target: str = ""  # in a melee, whenever it changes
    dice_in_all: int = 0


@lru_cache(maxsize=1024)
def _last_word(kind: str) -> str:
    return kind.split()[-1].removesuffix("s")


class BattleReport:
    def __init__(self, battle: Battle, options: EmporexOptions) -> None:
        self.battle, self.tables = battle, options.tables
        self.owners, self._team = [side.owner for side in battle.sides], options.team
        winners = [side for side in battle.sides if side.owner in options.team(battle.winner or "")]
        self.winners = [side.owner for side in winners]
        self._left = [unit for side in winners for unit in side.survivors]
        self.no_loss = sorted(self._left) == sorted(unit for side in winners for unit in side.armies)

    @property
    def left(self) -> str:
        return self.brief(self._left)

    @property
    def sides(self) -> Iterator[tuple[str, bool, str, str]]:
        """Each owner, whether it defends, its force in words, and whether the next is its "mate" or its "enemy"."""
        for side, following in zip_longest(self.battle.sides, self.owners[1:]):
            team, roster = self._team(side.owner), self.tables.roster(side.armies, side.nobles)
            yield (
                side.owner,
                self.battle.defender in team,
                roster,
                following and ("mate" if following in team else "enemy"),
            )

    @cached_property
    def _endings(self) -> list[str]:
        return [_last_word(kind) for kind in {unit.kind for side in self.battle.sides for unit in side.armies}]

    def brief(self, units: Sequence[Unit]) -> str:
        """Some of the armies, which have just been listed in full, each by its last word where that is enough."""
        lots = []
        for lot in self.tables.roster(units).split(", ") if units else ():
            count, *words = lot.split()
            is_clear = self._endings.count(_last_word(lot)) < 2 and words[0] != "upgraded"
            lots.append(f"{count} {words[-1]}" if is_clear else lot)
        return ", ".join(lots)

    def dice_rows(self, most: int) -> Iterator[DiceRow]:
        """A battle of more than `most` rounds has its first ones and its last, and those between summed up."""
        rounds, aims = self.battle.rounds, dict[str, str]()
        shown = most - 1 if len(rounds) > most else most
        for number, volleys in enumerate(rounds, 1):
            label = f"{self.battle.at}, 1" if number == 1 else str(number)
            is_duel = len(volleys) == len(self.owners) == 2 and not volleys[0].first_strike
            if number <= shown and is_duel and not (volleys[0].killed or volleys[1].killed):
                yield DiceRow(label, f"{volleys[0].owner}; {volleys[1].owner}", volleys)
            elif number <= shown or number == len(rounds):
                for it in volleys:
                    target = it.target if self.owners[2:] and aims.get(it.owner) != it.target else ""
                    yield DiceRow(label, it.owner, (it,), self.brief(it.killed), it.first_strike, target)
                    label, aims[it.owner] = "", it.target
            elif number == shown + 1:
                label += f"-{len(rounds) - 1}" if number < len(rounds) - 1 else ""
                yield from self._summed(label, [volley for passed in rounds[shown:-1] for volley in passed])

    def _summed(self, label: str, volleys: Sequence[Volley]) -> Iterator[DiceRow]:
        for owner in sorted({volley.owner for volley in volleys}, key=str.lower):
            own = [volley for volley in volleys if volley.owner == owner]
            killed = self.brief([unit for volley in own for unit in volley.killed])
            yield DiceRow(label, owner, (), killed, dice_in_all=sum(len(volley.rolls) for volley in own))


class Fights(NamedTuple):
    places: list[tuple[str, list[NukeFired], list[BattleReport], bool]]  # and whether the reader was in a battle there
    rows: list[DiceRow]


def fights(events: Sequence[Event], seat: str, options: EmporexOptions) -> Fights:
    """With no seat, every battle has its dice."""
    nukes = [event for event in events if isinstance(event, NukeFired)]
    reports = [BattleReport(event, options) for event in events if isinstance(event, Battle)]
    own = [report.battle.at for report in reports if not seat or seat in report.owners]
    places = [
        (at, [it for it in nukes if it.at == at], [it for it in reports if it.battle.at == at], at in own)
        for at in sorted({it.at for it in nukes} | {it.battle.at for it in reports}, key=str.lower)
    ]
    most = max(2, (_ROUNDS_FOR_A_SEAT if seat else _ROUNDS_IN_PUBLIC) // (len(own) or 1))
    return Fights(places, [row for report in reports if report.battle.at in own for row in report.dice_rows(most)])
