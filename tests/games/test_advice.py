"""ADVICE and ODDS FROM, in every game that has them."""

from itertools import islice

import pytest

from engine.advice import Advice, Advised, advise, gives_advice
from engine.lines import read_lines
from engine.playtest import Playtest
from engine.ruleset import RuleError, Wait
from pbem.reports.pages import advice_lines
from pbem.reports.preview import answer_text, ask
from pbem.reports.templates import built_in_templates
from pbem.rulesets import load_ruleset, ruleset_names

ADVISING = [name for name in ruleset_names() if gives_advice(load_ruleset(name))]


@pytest.fixture(params=ADVISING)
def game(request):
    return Playtest(load_ruleset(request.param), seed="advice")


@pytest.mark.slow
def test_it_is_a_sheet_that_works_with_a_reason_for_each_line(game):
    list(islice(game.turns(), 4))
    seat = game.waiting.seats[0]
    lines = advice_lines(built_in_templates(), game.ruleset, advise(game.ruleset, game.view(seat)))
    assert lines
    assert all(reason.endswith(".") and len(reason) < 200 for _, reason in lines)
    game.play_strictly({seat: "\n".join(order for order, _ in lines)})
    assert game.refused == []


@pytest.mark.slow
def test_each_line_that_a_bot_writes_in_a_game_has_its_reason(game):
    for _ in islice(game.turns(), 0, 24, 3):
        for seat in game.waiting.seats[:2] if isinstance(game.waiting, Wait) else ():
            view, orders = (
                game.view(seat),
                game.parse(seat, "\n".join(it.text for it in game.ruleset.suggestions(game.view(seat)))).orders,
            )
            advice = Advice(list(map(Advised, (it.text for it in orders), game.ruleset.reasons(view, orders))))
            assert [bool(reason) for _, reason in advice_lines(built_in_templates(), game.ruleset, advice)] == [
                True
            ] * len(orders)


def test_it_needs_a_seat(game):
    with pytest.raises(RuleError, match="needs a seat"):
        ask(game.ruleset, None, "ADVICE")


def test_emporex_gives_the_odds_of_a_rival_force_as_a_range_that_the_sheet_moves():
    game = Playtest(load_ruleset("emporex"), ["Lortran", "Gurati"])
    view, query = game.view("Lortran"), "ODDS FROM Gurati AT Lortran"
    held = ask(game.ruleset, view, query)
    assert (held.attacker, held.defender, held.in_range) == ("Gurati", "Lortran", False)
    assert 0 <= held.least <= held.likely <= held.most < 1
    action = game.ruleset.queries.parse(view, read_lines(query)).orders[0].action
    fewer = game.ruleset.ask_with_sheet(view, action, game.parse("Lortran", "DISBAND 1 House Troops AT Lortran").orders)
    assert fewer.likely > held.likely
    assert "no fight" in " ".join(answer_text(game.ruleset, view, "ODDS FROM Gurati AT Mox").split())
    with pytest.raises(RuleError, match="no force at Mox"):
        ask(game.ruleset, view, "ODDS FROM Mox AT Lortran")


def test_emperor_wars_gives_one_rivals_odds_by_its_name_or_its_planet():
    game = Playtest(load_ruleset("emperor-wars"))
    view = game.view("Hazat")
    own, theirs = (view.realm.planets_of(house)[0] for house in ("Hazat", "Decados"))
    (expected,) = [it for it in ask(game.ruleset, view, f"ODDS AT {own}").attacks if it[0].attacker == "Decados"]
    for origin in ("Decados", theirs):
        assert ask(game.ruleset, view, f"ODDS FROM {origin} AT {own}").attacks == [expected]


def test_dark_sun_gives_a_large_stack_better_odds_than_a_small_one():
    game = Playtest(load_ruleset("dark-sun"))
    seat, rival = game.seats[:2]
    home, theirs = (game.state.players[name].capital for name in (seat, rival))
    query = f"ODDS FROM {theirs} AT {home}"
    even = ask(game.ruleset, game.view(seat), query)
    game.state.stacks[theirs].units += ["Templars"] * 12
    strong = ask(game.ruleset, game.view(seat), query)
    assert (strong.attacker, strong.defender) == (rival, seat)
    assert strong.low > max(even.high, 0.9)
    assert "The attacker wins" in " ".join(answer_text(game.ruleset, game.view(seat), query).split())
