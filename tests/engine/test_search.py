"""The search, on a game small enough to solve: bid against a hidden reserve, and keep what is left."""

from msgspec import Struct

from engine.dice import Dice
from engine.forms import Form
from engine.grammar import Grammar
from engine.ruleset import GameOver, Ruleset, Wait
from engine.search import Plan, Strategy, search
from engine.slots import Number

SEATS = ("Me", "You")


class State(Struct):
    reserve: int  # the rival's secret
    turns: int
    gains: int = 0


class View(Struct):
    turns: int
    reserve: int | None


class Auction(Ruleset):
    """Each turn, a bid above the rival's wins 10, less the bid."""

    state_type = State
    grammar = Grammar([Form("BID <n>", lambda n: n, "", "BID 1")], {"n": Number(0, 9)})
    seating = setup = validate = None

    def __init__(self):
        self.resolved = 0

    def waiting(self, state):
        return Wait("", SEATS) if state.turns else GameOver((), "")

    def view(self, state, seat):
        return View(state.turns, state.reserve if seat == "You" else None)

    def imagine(self, view, dice):
        return State(3 + dice.stream("reserve").below(2), view.turns)

    def resolve(self, state, sheets, dice):
        mine, yours = (sheet.orders[0].action for sheet in sheets)
        self.resolved += 1
        return State(state.reserve, state.turns - 1, state.gains + (10 - mine) * (mine > yours)), []


def bids(*numbers, then=0):
    return lambda view, dice: [Plan("bid", f"BID {n}", lambda view, dice: f"BID {then}") for n in numbers]


def best(plans, ruleset=None, turns=1, judge=lambda state, seat: state.gains, reply=None, trials=120):
    strategy = Strategy(plans, judge, [reply or (lambda view, dice: f"BID {view.reserve}")], trials, depth=2)
    return search(ruleset or Auction(), strategy, View(turns, None), "Me", Dice(b"search"))


def test_it_finds_the_plan_that_does_best_over_what_may_be_hidden():
    assert best(bids(*range(10))) == "BID 5"


def test_the_first_plan_wins_a_tie():
    assert best(bids(2, 1, 0)) == "BID 2"


def test_the_budget_is_a_count_of_trials():
    auction = Auction()
    best(bids(*range(8)), auction, trials=96)
    assert auction.resolved == 96


def test_one_plan_however_often_it_is_named_needs_no_trial():
    auction = Auction()
    assert (best(bids(4, 4), auction), auction.resolved) == ("BID 4", 0)


def test_a_trial_plays_on_to_its_depth_with_the_plans_own_policy():
    judged = set()
    best(bids(8, 9, then=7), turns=5, judge=lambda state, seat: judged.add((state.turns, state.gains)) or 0)
    assert judged == {(3, 2 + 3), (3, 1 + 3)}


def test_a_rival_writes_its_first_sheet_once_for_all_the_plans_of_a_sample():
    asked = []
    best(bids(1, 2), reply=lambda view, dice: asked.append(view) or "BID 0", trials=20)
    assert len(asked) == 10
