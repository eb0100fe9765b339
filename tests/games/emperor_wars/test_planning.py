"""What helps a player to write a sheet: caveats, choices, arrows, ODDS and imagined games."""

from itertools import islice

import pytest

from engine.dice import Dice
from engine.lines import read_line
from engine.playtest import Playtest
from engine.ruleset import RuleError
from games.emperor_wars import RULESET
from games.emperor_wars.state import Sighting
from pbem.reports.preview import answer_text, preview
from tests.games.emperor_wars.table import Table
from tests.games.emperor_wars.wild import rounds


def caveats(game, sheet, seat="Hawkwood"):
    view, parsed = game.view(seat), game.parse(seat, sheet)
    assert not parsed.problems
    found = RULESET.caveats(view, parsed.orders, RULESET.forecast(view, parsed.orders))
    return [(caveat.line, getattr(caveat.cause, "reason", "truce"), caveat.fails) for caveat in found]


def offered(game, sheet="", seat="Hawkwood"):
    return {choice.text: choice for choice in RULESET.choices(game.view(seat), game.parse(seat, sheet).orders)}


@pytest.mark.parametrize(
    ("sheet", "found"),
    [
        ("BUILD 1 CITY AT Cadiz\nATTACK Hope", []),
        ("ATTACK Hope\nBUILD 1 FLEET", [(2, "unaffordable", True)]),
        ("BUILD 1 CITY AT Cadiz\n" * 3, [(3, "unaffordable", True)]),
        ("BUILD 3 CITIES AT Cadiz", [(1, "unaffordable", False)]),
        ("BID 9\nBUILD 1 CITY AT Cadiz", [(2, "unaffordable", False)]),
        ("BID 4", [(1, "low_bid", True)]),
        ("VOTE Hazat\nVOTE Decados", [(1, "replaced", False)]),
        ("PLAY Treachery ON Delphi\nPLAY Treachery ON Hope\nATTACK Hope", [(1, "idle_treachery", True)]),
    ],
)
def test_a_caveat_marks_its_own_line_and_fails_only_if_it_must(sheet, found):
    assert caveats(Table(Hawkwood=["Treachery"]), sheet) == found


def test_choices_allow_for_what_the_sheet_has_spent_and_used():
    table = Table(Hawkwood=["Prosperity", "Heresy"])
    assert offered(table)["BUILD 1 CITY AT Cadiz"].numbers == (1, 2)
    assert "BUILD 1 FLEET" not in offered(table)
    assert {"BUILD 1 FLEET", "PLAY Heresy ON Hazat"} <= set(offered(table, "PLAY Prosperity"))
    left = offered(table, "BUILD 2 CITIES AT Cadiz\nPLAY Heresy ON Hazat\nATTACK Hope\nATTACK Kish\nRETAKE")
    assert not [text for text in left if text.startswith(("BUILD", "BID", "ATTACK", "PLAY Heresy"))]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_every_choice_works_as_it_stands_and_with_its_blank_filled(seed):
    groups = set()
    for game, _ in islice(rounds(seed), 14):
        seat = game.waiting.seats[game.turn % len(game.waiting.seats)]
        sites = {site.name for site in RULESET.board(game.view(seat)).sites} | {""}
        sheet = game.bot_text(seat).partition("ATTACK")[0] if game.turn % 3 else ""
        for text, choice in offered(game, sheet, seat).items():
            groups.add(choice.group)
            assert [order.text for order in game.parse(seat, text).orders] == [text.replace(" 1 POINTS", " 1 POINT")]
            assert choice.at in sites
            picks, returns = (
                [f"{item.most} {item.name}" if item.counted else item.name for item in items[-2:]]
                for items in (choice.items, choice.in_return)
            )
            for line in [text, *(choice.blank.format(pick, *returns) for pick in choice.numbers or picks)]:
                failing = {reason for _, reason, fails in caveats(game, f"{sheet}\n{line}", seat) if fails}
                assert failing <= ({"unaffordable"} if choice.group == "Trade" else {"idle_treachery"}), line
    assert {"Events", "Cities", "War", "Intrigue", "Favor", "Vote", "Ministers", "Trade", "Standing orders"} <= groups


def test_an_arrow_runs_from_the_house_to_each_planet_that_it_attacks():
    table = Table()
    view = table.view("Hazat")
    at = {site.name: site.at for site in RULESET.board(view).sites}
    (arrow,) = RULESET.arrows(view, table.parse("Hazat", "ATTACK Hope\nRETAKE\nBID 6").orders)
    assert (arrow.path, arrow.owner) == ((at["HAZAT"], at["Hope"]), "Hazat")


def odds(table, planet, sheet=""):
    view = table.view("Hawkwood")
    query = RULESET.queries.read(view, read_line(f"odds at {planet}")).action
    return RULESET.ask_with_sheet(view, query, table.parse("Hawkwood", sheet).orders)


def test_odds_count_the_sheet_and_range_over_what_the_defender_could_build():
    table = Table()
    table["Hawkwood"].firebirds, table["Hazat"].firebirds = 9, 29
    ((best, worst),) = odds(table, "Delphi", "BUILD 1 FLEET").attacks
    assert (best.fleets, best.cards, worst.fleets, worst.cards) == ((6, 5), (10, 8), (6, 7), (8, 10))
    assert odds(table, "Delphi", "ATTACK Delphi WITH 2").attacks[0][0].fleets == (2, 5)
    assert "about 15% to 40% of the time" in answer_text(RULESET, table.view("Hawkwood"), "ODDS AT Delphi")
    assert "about 70% of the time" in answer_text(RULESET, table.view("Hawkwood"), "odds hope")


def test_odds_at_a_planet_of_ones_own_are_each_rivals():
    table = Table()
    table["Hazat"].firebirds = 9
    assert "Hazat would win at Cadiz about 40% to 70%" in answer_text(RULESET, table.view("Hawkwood"), "ODDS AT Cadiz")


@pytest.mark.parametrize(
    ("planet", "cause"), [("Frost", "planet deck"), ("Stigmata", "Symbiots"), ("Hope", "no fleet")]
)
def test_odds_say_why_there_can_be_no_attack(planet, cause):
    table = Table()
    table["Hawkwood"].fleets = 0
    with pytest.raises(RuleError, match=cause):
        odds(table, planet)


def test_an_imagined_game_is_valid_and_gives_the_same_view():
    for game, _ in rounds(5):
        for seat in (*game.seats, None):
            state = RULESET.imagine(game.view(seat), Dice(b"imagine", game.turn))
            RULESET.validate(state)
            assert RULESET.view(state, seat) == game.view(seat)


def test_a_house_remembers_what_its_spy_saw_until_the_card_is_shown():
    table = Table(Hazat=["Peace", "Wetware", "Prosperity"])
    table.run({"intrigue": [4]}, Decados="TARGET Hazat\nSPY FOR Wetware", Hazat="PLAY Prosperity")
    assert table.view("Decados").seen == {"Peace": Sighting("Hazat", 1)}
    assert table.view("Hazat").seen == {"Wetware": Sighting("Decados", 1)}
    assert table.view("Hawkwood").seen == {}
    assert "Hazat held Peace in turn 1." in preview(table, "Decados").text
    assert RULESET.imagine(table.view("Decados"), Dice(b"")).secrets["Hazat"].hand == ["Peace"]


def test_the_advice_is_offered_for_as_long_as_the_sheet_follows_it():
    def suggested(sheet):
        return [text for text, choice in offered(game, sheet).items() if choice.suggested]

    game = Playtest(RULESET, seed="advice")
    first, *rest = suggested("")
    assert rest and suggested(first) == rest
    assert suggested(f"{first}\nBID 1") == []
