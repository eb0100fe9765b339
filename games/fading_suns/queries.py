"""Questions that roll nothing and post nothing."""

from typing import TypeAlias

from msgspec import Struct

from engine.forms import Form, OrderError
from engine.grammar import Grammar
from engine.names import Names
from engine.ruleset import RuleError
from engine.slots import Number
from games.fading_suns.chart import SIDES, read_roll
from games.fading_suns.post import look_up
from games.fading_suns.slots import OneName
from games.fading_suns.state import Prices
from games.fading_suns.tables import Tables
from games.fading_suns.view import CharacterView, TableView


class AskOdds(Struct, frozen=True):
    goal: int


class AskReading(Struct, frozen=True):
    roll: int
    goal: int


class AskSheets(Struct, frozen=True):
    character: str | None


class Odds(Struct, frozen=True):
    goal: int  # after the cap
    success: float  # chances, from 0 to 1
    critical_success: float
    mean_victory_points: float
    mean_bonus_dice: float


class Sheets(Struct, frozen=True):
    characters: list[CharacterView]
    prices: Prices


Query: TypeAlias = AskOdds | AskReading | AskSheets

QUERIES: Grammar[Query] = Grammar(
    [
        Form("ODDS <goal>", AskOdds, "the chances of a goal", "odds 13"),
        Form("READ <roll> AGAINST <goal>", AskReading, "read a die that was rolled elsewhere", "read 8 against 9"),
        Form("SHEETS|SHEET [[FOR|OF] <character>]", AskSheets, "every sheet that you may read, or one", "sheets"),
    ],
    {"goal": Number(-999, 999), "roll": Number(1, SIDES), "character": OneName()},
    free=False,
)


def answer(view: TableView | None, query: Query, tables: Tables) -> Struct:
    """The tables are for a question that is asked with no view."""
    tables = view.tables if view else tables
    match query:
        case AskOdds():
            return odds(query.goal, tables)
        case AskReading():
            return read_roll(query.roll, query.goal, tables)
        case AskSheets():
            return _sheets(view, query.character)


def odds(goal: int, tables: Tables) -> Odds:
    results = [read_roll(roll, goal, tables) for roll in range(1, SIDES + 1)]
    return Odds(
        results[0].goal,
        sum(result.success for result in results) / SIDES,
        sum(result.success and result.critical for result in results) / SIDES,
        sum(result.victory_points for result in results) / SIDES,
        sum(result.bonus_dice for result in results) / SIDES,
    )


def _sheets(view: TableView | None, text: str | None) -> Sheets:
    if view is None:
        raise RuleError('Sheets belong to a campaign. Send "/sheets" in a reply to one of its mails.')
    if text is None:
        return Sheets(view.characters, view.prices)
    names = Names(
        (one.name for one in view.characters), {one.player: one.name for one in view.characters if one.player}
    )
    try:
        name = look_up(text, names, "character")
    except OrderError as error:
        raise RuleError(str(error)) from None
    return Sheets([one for one in view.characters if one.name == name], view.prices)
