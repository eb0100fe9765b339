"""The table, as the host sees it."""

from collections.abc import Sequence

from msgspec import Struct

from engine.dice import Dice
from engine.events import EVERYONE, Event
from engine.grammar import OrderError, Parsed, Problem
from engine.lines import Line
from engine.ruleset import RuleError, Ruleset, Seating, Sheet, Wait
from games.fading_suns import seats as seating
from games.fading_suns.actions import Action
from games.fading_suns.events import Opened, Refused
from games.fading_suns.mail import read_mail
from games.fading_suns.orders import GRAMMAR
from games.fading_suns.post import Post
from games.fading_suns.queries import QUERIES, Query, answer
from games.fading_suns.rehearsal import rehearse
from games.fading_suns.sample import SAMPLE_PLAY
from games.fading_suns.state import NARRATOR, Campaign, Prices, TableOptions
from games.fading_suns.steps import carry_out
from games.fading_suns.tables import LIMITS, TABLES
from games.fading_suns.validation import validate
from games.fading_suns.view import TableView, view_of


class FadingSuns(Ruleset[Campaign, TableView, Action]):
    name = "fading-suns"
    title = "Fading Suns"
    summary = "A role-playing table: a person narrates, and the service keeps the characters, the dice and the story."
    state_type = Campaign
    options_type = TableOptions
    templates = ("templates", "fading_suns")
    tables = TABLES
    grammar = GRAMMAR
    queries = QUERIES
    on_each_mail = True
    prose = True
    opens_at_end = False
    sample_play = SAMPLE_PLAY

    def seating(self, options: TableOptions) -> Seating:
        return Seating((NARRATOR,), 1, 1 + LIMITS.players, required=(NARRATOR,), free_names=True, late_joining=True)

    def setup(self, seats: Sequence[str], options: TableOptions, dice: Dice) -> tuple[Campaign, list[Event]]:
        if NARRATOR not in seats:
            raise RuleError(f"A table needs a seat named {NARRATOR}. Add one.")
        players = [seat for seat in seats if seat != NARRATOR]
        seating.check_players(players)
        prices = Prices(
            options.budget,
            {"characteristic": options.characteristic_cost, "skill": options.skill_cost, "power": options.power_cost},
        )
        return Campaign(prices, players), [Opened(EVERYONE, tuple(players))]

    def waiting(self, state: Campaign) -> Wait:
        return Wait(f"Scene {state.scene}" if state.scene else "Prologue", (NARRATOR, *state.players))

    def view(self, state: Campaign, seat: str | None) -> TableView:
        return view_of(state, seat)

    def parse(self, view: TableView, lines: Sequence[Line]) -> Parsed[Action]:
        """One fault stops the whole mail: nothing can be taken back, and a mistyped whisper would be read by all."""
        parsed = read_mail(lines, (NARRATOR, *view.players, *(one.name for one in view.characters)))
        if view.seat is None or view.seat not in (NARRATOR, *view.players):
            message = "You have no seat at this table. Join it to post."
            return Parsed(problems=[Problem(line.number, line.text, message) for line in lines if line.text][:1])
        problems = parsed.problems or rehearse(view, view.seat, parsed.orders)
        return Parsed(problems=problems) if problems else parsed

    def resolve(self, state: Campaign, sheets: Sequence[Sheet[Action]], dice: Dice) -> tuple[Campaign, list[Event]]:
        events: list[Event] = []
        for sheet in sheets:
            post = Post(state, sheet.seat, dice)
            for order in sheet.orders:
                try:
                    carry_out(post, order.action)
                except OrderError as error:
                    post.events.append(Refused((sheet.seat,), order.text, str(error)))
                    break
            events += post.events
        return state, events

    def validate(self, state: Campaign) -> None:
        validate(state)

    def ask(self, view: TableView | None, query: Query) -> Struct:
        return answer(view, query)

    def join(self, state: Campaign, seat: str) -> tuple[Campaign, list[Event]]:
        return state, seating.join(state, seat)

    def leave(self, state: Campaign, seat: str) -> tuple[Campaign, list[Event]]:
        return state, seating.leave(state, seat)
