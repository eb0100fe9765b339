"""Emperor Wars as the host sees it."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from types import MappingProxyType

from msgspec import Struct

from engine.advice import AskAdvice, advise
from engine.choices import Caveat, OrderChoice
from engine.dice import Dice
from engine.diplomacy import resolve_with_truces, without_truce_orders
from engine.events import Event
from engine.forms import Order, Parsed
from engine.lines import Line
from engine.ruleset import STEADY, STRONG, GameOver, RuleError, Ruleset, Seating, Sheet, Wait
from engine.search import search
from games.emperor_wars import phases
from games.emperor_wars.actions import Action
from games.emperor_wars.board import arrows, board
from games.emperor_wars.bot import bot
from games.emperor_wars.bot.reasons import reasons
from games.emperor_wars.bot.strong import offers, strategy
from games.emperor_wars.caveats import caveats
from games.emperor_wars.choices import choices, purses
from games.emperor_wars.deals import DEALS
from games.emperor_wars.forecast import Forecast, forecast
from games.emperor_wars.house_rules import tables_under
from games.emperor_wars.imagine import imagine
from games.emperor_wars.orders import GRAMMAR, grammar_of
from games.emperor_wars.queries import QUERIES, OddsAt, Query, odds_at, queries_of
from games.emperor_wars.scenario import edited, printed
from games.emperor_wars.setup import setup
from games.emperor_wars.state import EmperorWarsOptions, State
from games.emperor_wars.tables import TABLES
from games.emperor_wars.validate import validate
from games.emperor_wars.view import View, view_of


class EmperorWars(Ruleset[State, View, Action]):
    name = "emperor-wars"
    title = "Fading Suns: Emperor Wars"
    summary = "Five noble Houses scheme, fight and vote for the imperial throne, in a card game."
    rules_version = 2
    state_type = State
    options_type = EmperorWarsOptions
    casual_options = MappingProxyType({"deal": "fair"})
    file_options = ("house_rules", "scenario")
    templates = ("templates", "emperor_wars")
    tables = TABLES
    grammar = GRAMMAR
    queries = QUERIES
    score_label = "Votes"
    bot_levels = (STEADY, STRONG)
    diplomacy = DEALS

    scenario = staticmethod(printed)
    edited = staticmethod(edited)
    view = staticmethod(view_of)
    validate = staticmethod(validate)
    bot = staticmethod(bot)
    forecast = staticmethod(forecast)
    reasons = staticmethod(reasons)
    purses = staticmethod(purses)
    arrows = staticmethod(arrows)
    imagine = staticmethod(imagine)
    board = staticmethod(board)

    def for_game(self, options: EmperorWarsOptions) -> "EmperorWars":
        if options.scenario:
            _try_scenario(options)
        return _under(options.house_rules) if options.house_rules or not self.tables.is_standard else self

    def seating(self, options: EmperorWarsOptions) -> Seating:
        houses = tuple(tables_under(options.house_rules).house)
        return Seating(houses, least=len(houses), most=len(houses), bots_fill=True)

    def setup(self, seats: Sequence[str], options: EmperorWarsOptions, dice: Dice) -> tuple[State, list[Event]]:
        houses = self.seating(options).names
        if sorted(seats) != sorted(houses):
            raise RuleError(f"{self.title} needs a player or a bot for each of {', '.join(houses)}.")
        return setup(options, dice)

    def first_turn(self, state: State) -> int:
        """Each game turn is two of the host's."""
        return 2 * state.realm.turn - (1 if state.realm.round == "Campaign" else 0)

    def waiting(self, state: State) -> Wait | GameOver:
        realm = state.realm
        if realm.ending:
            return GameOver((realm.ending.winner,) if realm.ending.winner else (), realm.ending.reason)
        out = tuple(house for house in realm.tables.house if realm.houses[house].eliminated)
        return Wait(f"{realm.round} {realm.turn}", tuple(realm.living), out)

    def parse(self, view: View, lines: Sequence[Line]) -> Parsed[Action]:
        return grammar_of(view.tables).parse(view, lines, self)

    def resolve(self, state: State, sheets: Sequence[Sheet[Action]], dice: Dice) -> tuple[State, list[Event]]:
        return state, resolve_with_truces(self, state, sheets, lambda own: phases.resolve(state, own, dice))

    def strong_bot(self, view: View, dice: Dice) -> str:
        return "\n".join([search(self, strategy(view), view, view.house, dice), *offers(view)])

    def caveats(self, view: View, orders: Sequence[Order[Action]], forecast: Forecast | None) -> list[Caveat]:
        return [*caveats(view, orders, forecast), *DEALS.caveats(view, orders)]

    def choices(self, view: View, orders: Sequence[Order[Action]]) -> list[OrderChoice]:
        return [*choices(view, without_truce_orders(orders)), *DEALS.choices(view, orders)]

    def sheet_queries(self, view: View, orders: Sequence[Order[Action]]) -> list[str]:
        return [f"ODDS AT {place}" for place in self.board(view).destinations(self.arrows(view, orders))]

    def scores(self, view: View) -> Mapping[str, int]:
        return {house: view.realm.votes(house) for house in view.tables.house}

    def ask(self, view: View | None, query: Query) -> Struct:
        if isinstance(query, AskAdvice):
            return advise(self, view)
        return odds_at(view, query, ()) if isinstance(query, OddsAt) else query

    def ask_with_sheet(self, view: View, query: Query, orders: Sequence[Order[Action]]) -> Struct:
        return odds_at(view, query, orders) if isinstance(query, OddsAt) else self.ask(view, query)


@lru_cache(maxsize=64)
def _under(house_rules: str) -> EmperorWars:
    ruleset, tables = EmperorWars(), tables_under(house_rules)
    ruleset.tables, ruleset.grammar, ruleset.queries = tables, grammar_of(tables), queries_of(tables)
    return ruleset


@lru_cache(maxsize=64)
def _try_scenario(options: EmperorWarsOptions) -> None:
    """Whether it makes a position does not hang on the dice."""
    setup(options, Dice(b"trial"))
