"""ODDS: how a battle between two given sides would go."""

from msgspec import Struct

from engine.grammar import Form, Grammar, OrderError
from engine.names import Names
from engine.slots import Name, Slot
from games.emporex.mustering import Post
from games.emporex.odds import chances
from games.emporex.slots import WORLD, Lots, Picked, kind_names
from games.emporex.tables import ALLIES, ALLY_WITH, MONSTER, NOBLE
from games.emporex.units import Lot, Unit
from games.emporex.view import View

LARGEST_SIDE = 50


class Side(Struct, frozen=True):
    lots: tuple[Lot, ...]
    allies: tuple[str, ...]

    @property
    def armies(self) -> list[Unit]:
        lots = [lot for lot in self.lots if lot.pick.kind != NOBLE]
        return [Unit(lot.pick.kind, lot.pick.mark == "UPGRADED") for lot in lots for _ in range(lot.count)]

    def post(self, place: str, defending: bool, awakening: bool) -> Post:
        return Post(
            place,
            defending,
            leads=(None,) * sum(lot.count for lot in self.lots if lot.pick.kind == NOBLE),
            academy=ALLY_WITH["academy"] in self.allies,
            church=ALLY_WITH["church"] in self.allies,
            psychic_bonus=ALLY_WITH["psychic bonus"] in self.allies,
            awakening=awakening,
        )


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
        if not side.armies:
            raise OrderError("Each side needs an army. Nobles alone roll no dice.")
        if len(side.armies) > LARGEST_SIDE:
            raise OrderError(f"ODDS takes up to {LARGEST_SIDE} armies a side. Scale both sides down.")
        if {lot.pick.kind == MONSTER for lot in side.lots} == {True, False}:
            raise OrderError(f"The {MONSTER} fights alone. Give it a side of its own.")


_FIGHTERS = kind_names("army", "noble", "monster", also={"Berserkers": "Anthrosynthetic Berserkers"})
_SLOTS: dict[str, Slot] = {
    "n army | Noble": Lots(Picked("army", _FIGHTERS), Lot),
    "ally": Name("ally", Names(ALLIES)),
    "world": WORLD,
}
QUERIES: Grammar[Question] = Grammar(
    [
        Form(
            "ODDS <attackers:n army | Noble>... [WITH <backers:ally>...] VS|V|VERSUS|AGAINST "
            "<defenders:n army | Noble>... [WITH <helpers:ally>...] [AT|ON <world>]",
            _question,
            "The chances in a battle. The first side attacks. The answer comes at once and costs nothing.",
            "ODDS 2 House Troops, Noble VS 1 Amazonians AT Punah",
            check=_check,
        )
    ],
    _SLOTS,
)


def answer(question: Question, view: View | None) -> Odds:
    place, awakening = question.world or "", bool(view and view.turn < view.awakening_until)
    armies = question.attacker.armies, question.defender.armies
    posts = question.attacker.post(place, False, awakening), question.defender.post(place, True, awakening)
    figures = {name: round(figure, 5) for name, figure in chances(armies, posts)._asdict().items()}
    return Odds(**figures, question=question, awakening=awakening)
