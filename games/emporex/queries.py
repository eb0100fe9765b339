"""The questions that cost nothing: ODDS between two sides, ODDS AT or FROM a place, ROUTE and ADVICE."""

from functools import lru_cache
from typing import Any, ClassVar, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from engine.advice import ADVICE, AskAdvice
from engine.forms import Form, OrderError
from engine.grammar import Grammar
from engine.slots import Fault, Name, OneOf, Reading, Slot, Words
from games.emporex.actions import Lot
from games.emporex.house_rules import tables_under
from games.emporex.mustering import Post
from games.emporex.odds import estimate
from games.emporex.slots import AnyNoble, Lots, Picked, ally_names, kind_names, noble_names, slots_under
from games.emporex.tables import Tables
from games.emporex.units import MONSTER, NOBLE, Pick, Unit
from games.emporex.view import View

LARGEST_SAMPLED = 1000  # armies and nobles a side; a larger battle is fought to scale


class Side(Struct, frozen=True):
    lots: tuple[Lot, ...]
    allies: tuple[str, ...]

    @property
    def armies(self) -> list[Unit]:
        lots = [lot for lot in self.lots if lot.pick.kind != NOBLE]
        return [Unit(lot.pick.kind, lot.pick.mark == "UPGRADED") for lot in lots for _ in range(lot.count)]

    def post(self, place: str, defending: bool, awakening: bool, tables: Tables) -> Post:
        perks = {tables.allies[ally].perk for ally in self.allies}
        return Post(
            tables,
            place,
            defending,
            leads=(None,) * sum(lot.count for lot in self.lots if lot.pick.kind == NOBLE),
            academy="academy" in perks,
            church="church" in perks,
            psychic_bonus="psychic bonus" in perks,
            awakening=awakening,
        )

    def scaled(self, scale: int) -> "Side":
        return replace(self, lots=tuple(Lot(max(1, round(lot.count / scale)), lot.pick) for lot in self.lots))


class Question(Struct, frozen=True):
    attacker: Side
    defender: Side
    world: str | None


class Odds(Struct, frozen=True):
    attacker: float  # the chance that it wins
    defender: float  # that it is still standing at the end
    neither: float
    attackers_left: float  # armies on average, when it wins
    defenders_left: float
    question: Question
    awakening: bool  # the Fah Awakening was allowed for
    samples: int = 0  # battles fought to find it; 0 if it is reckoned
    scale: int = 1  # each army in those stood for so many


class OddsAt(Struct, frozen=True):
    uses_sheet: ClassVar[bool] = True
    place: str


class OddsFrom(Struct, frozen=True):
    uses_sheet: ClassVar[bool] = True
    origin: str
    place: str


class Route(Struct, frozen=True):
    origin: str
    to: str


Query: TypeAlias = Question | OddsAt | OddsFrom | Route | AskAdvice


class _NamedNoble(AnyNoble):
    """All nobles fight alike."""

    def read(self, words: Words, view: Any) -> Reading | None:
        reading = super().read(words, view)
        return reading and (Lot(1, Pick(NOBLE)), reading[1])

    def fault(self, words: Words, view: Any) -> Fault:
        return Name.fault(self, words, view)


def _question(
    attackers: tuple[Lot, ...],
    backers: tuple[str, ...] | None,
    defenders: tuple[Lot, ...],
    helpers: tuple[str, ...] | None,
    world: str | None,
) -> Question:
    return Question(Side(attackers, backers or ()), Side(defenders, helpers or ()), world)


def _check(question: Question, view: View | None) -> None:
    for side in (question.attacker, question.defender):
        if all(lot.pick.kind == NOBLE for lot in side.lots):
            raise OrderError("Each side needs an army. Nobles alone roll no dice.")
        if {lot.pick.kind == MONSTER for lot in side.lots} == {True, False}:
            raise OrderError(f"The {MONSTER} fights alone. Give it a side of its own.")


@lru_cache(maxsize=64)
def queries_under(house_rules: str) -> Grammar[Query]:
    tables, it = tables_under(house_rules), tables_under(house_rules).sample
    also = {"Berserkers": "Anthrosynthetic Berserkers"}  # and not the monster
    fighters = Lots(Picked("army", kind_names("army", "noble", "monster", also=also, tables=tables)), Lot, 99_999)
    slots: dict[str, Slot] = slots_under(house_rules) | {
        "n army | Noble": OneOf(fighters, _NamedNoble("noble", noble_names(tables))),
        "ally": Name("ally", ally_names(tables)),
    }
    forms = [
        Form(
            "ODDS <attackers:n army | Noble>... [WITH <backers:ally>...] VS|V|VERSUS|AGAINST "
            "<defenders:n army | Noble>... [WITH <helpers:ally>...] [AT|ON <world>]",
            _question,
            "The chances in a battle. The first side attacks. The answer comes at once and costs nothing.",
            f"ODDS {Lot(2, Pick(it.army))}, Noble VS 1 {it.elite} AT {it.world}",
            check=_check,
        ),
        Form(
            "ODDS AT|ON|FOR <place>",
            OddsAt,
            "The chances of what your sheet sends there, against what you can see. Hidden units make it a range.",
            f"ODDS AT {it.world}",
        ),
        Form(
            "ODDS FROM <origin:place> AT|ON|TO|AGAINST <place>",
            OddsFrom,
            "The chances of all that you can see at the first, if it attacks the second. Your sheet is counted.",
            f"ODDS FROM {it.rival} AT {it.house}",
        ),
        Form(
            "ROUTE [FROM] <origin:place> TO <to:place>",
            Route,
            "The fewest jumps between two systems, as lines to copy.",
            f"ROUTE FROM {it.house} TO {it.world}",
        ),
        ADVICE,
    ]
    return Grammar(forms, slots)


QUERIES = queries_under("")  # the standard game's


def answer(question: Question, view: View | None, tables: Tables) -> Odds:
    place, awakening = question.world or "", bool(view and view.turn < view.awakening_until)
    tables = view.tables if view else tables
    largest = max(sum(lot.count for lot in side.lots) for side in (question.attacker, question.defender))
    scale = -(-largest // LARGEST_SAMPLED)
    attacker, defender = question.attacker.scaled(scale), question.defender.scaled(scale)
    posts = attacker.post(place, False, awakening, tables), defender.post(place, True, awakening, tables)
    found, samples = estimate((attacker.armies, defender.armies), posts)
    found = found._replace(attackers_left=found.attackers_left * scale, defenders_left=found.defenders_left * scale)
    figures = {name: round(figure, 5) for name, figure in found._asdict().items()}
    return Odds(**figures, question=question, awakening=awakening, samples=samples, scale=scale)
