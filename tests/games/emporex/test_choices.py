"""What the web, the order form and the strong bot are given: choices, arrows and an imagined position."""

from itertools import islice

import pytest

from engine.dice import Dice
from engine.playtest import Playtest
from games.emporex import RULESET
from games.emporex.tables import TABLES
from tests.games.emporex.sector import Sector, facing, tally
from tests.games.emporex.test_properties import wild_turns


def choices(game, seat, sheet=""):
    return RULESET.choices(game.view(seat), game.parse(seat, sheet).orders)


def failures(game, seat, sheet):
    view, parsed = game.view(seat), game.parse(seat, sheet)
    assert [order.text for order in parsed.orders] == sheet.splitlines()
    caveats = RULESET.caveats(view, parsed.orders, RULESET.forecast(view, parsed.orders))
    return [parsed.orders[it.line - 1].text for it in caveats if it.fails]


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"teams": "Lortran+Kadesh"}], ids=str)
def test_every_choice_is_canonical_and_works_after_the_sheet_so_far(options):
    for game, *_ in islice(wild_turns(5, **options), 1, 9, 3):
        seat = game.waiting.seats[0]
        sheet = [it.text for it in choices(game, seat) if it.suggested][::2]
        for choice in choices(game, seat, "\n".join(sheet)):
            assert {choice.at, choice.to} <= {"", *game.state.map.chart.systems}
            texts = [choice.text] + ([choice.blank.format(choice.numbers[1])] if choice.numbers else [])
            assert not [text for text in texts if text in failures(game, seat, "\n".join([*sheet, text]))]


@pytest.mark.parametrize("seed", range(3))
def test_the_forms_lines_are_short_and_work_together(seed):
    game = Playtest(RULESET, seed=f"form {seed}")
    for _ in islice(game.turns(), 9):
        for seat in game.waiting.seats:
            lines = [it.text for it in choices(game, seat) if it.suggested]
            assert failures(game, seat, "\n".join(lines)) == []
            assert max(map(len, lines), default=0) <= 58


@pytest.mark.parametrize("seed", range(8))
def test_the_first_form_builds_and_moves(seed):
    game = Playtest(RULESET, seed=str(seed), options={"deal": "fair" if seed % 2 else "classic"})
    for seat in TABLES.houses:
        lines = [it.text for it in choices(game, seat) if it.suggested]
        assert {"BUILD", "MOVE"} <= {line.split()[0] for line in lines}
        assert failures(game, seat, "\n".join(lines)) == []


def test_the_form_suggests_no_hopeless_attack():
    sector = Sector().put("Lortran", "Lortran", "1 Jumpship, 2 Miners")
    for world in ("Mox", "Marx", "Eden"):
        sector.own("Gurati", world, "6 Miners")
    moves = [it for it in choices(sector, "Lortran") if it.group == "Move"]
    assert moves and not any(it.suggested for it in moves)


def test_choices_allow_for_what_the_sheet_has_used():
    sector = Sector().put("Lortran", "Lortran", "1 Jumpship, 4 Miners, Mara")
    left = choices(sector, "Lortran", "BUILD 1 HT AT Lortran\nMOVE 2 Miners, Mara FROM Lortran TO Mox")
    assert {it.numbers for it in left if it.group == "Build" and it.numbers} == {(1, 1)}
    (move,) = [it for it in left if it.group == "Move"]
    assert (move.to, [(item.name, item.most) for item in move.items]) == ("Mox", [("Miners", 1), ("House Troops", 1)])
    assert not any(it.group == "Nobles" for it in left)


def test_arrows_show_the_moves_that_would_work():
    sector = Sector().put("Lortran", "Lortran", "2 Jumpship")
    orders = sector.parse("Lortran", "MOVE 1 Ship FROM Lortran TO Mox\nMOVE 1 Ship FROM Lortran TO Punah").orders
    assert [arrow.path for arrow in RULESET.arrows(sector.view("Lortran"), orders)] == [((1, 1), (2, 2))]


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "options"), [(0, {}), (1, {}), (2, {}), (3, {"teams": "Lortran+Nitrix"})])
def test_an_imagined_position_is_valid_and_gives_the_same_view(seed, options):
    for game, *_ in wild_turns(seed, **options):
        for seat in (*game.seats, None):
            state = RULESET.imagine(game.view(seat), Dice(b"any", game.turn))
            RULESET.validate(state)
            assert RULESET.view(state, seat) == game.view(seat)


def test_rivals_are_imagined_with_what_a_battle_showed_and_with_nobles():
    sector = facing("1 Miners", "2 Amazonians, 1 Jumpship, Torga").run(dice={"battle": [6]})
    state = RULESET.imagine(sector.view("Lortran"), Dice(b"any"))
    assert tally(state.forces["Gurati"]["Mox"].units) == {"Amazonians": 2, "Jumpship": 1}
    assert (state.forces["Gurati"]["Mox"].nobles, len(state.nobles("Gurati"))) == (["Torga"], 3)


def test_what_one_house_saw_is_not_told_to_another():
    sector = Sector(TABLES.houses[:3]).put("Lortran", "Mox", "1 Jumpship").put("Gurati", "Mox", "2 Jumpship").run()
    sector.run("MOVE ALL FROM Mox TO Lortran")
    assert [(it.at, it.turn) for it in sector.view("Lortran").sightings] == [("Mox", 1)]
    assert sector.view("Kadesh").sightings == sector.view(None).sightings == ()


def test_the_form_sends_no_two_nobles_on_one_errand_and_buys_a_mixed_force():
    sector = Sector().put("Lortran", "Beacon", "1 Jumpship").put("Lortran", "Lortran", "3 Jumpship")
    for world in sector.state.worlds.keys() - {"Lortran"}:
        sector.own("Gurati", world, "1 Miners")
    sector.put("Lortran", "Mox", "1 Jumpship, Mara, Corvin, Isolde, Aldric, Brenna")
    house = sector.state.houses["Lortran"]
    house.treasury, house.governed = 90, {"Lortran": 6}
    lines = [it.text.split(maxsplit=2) for it in choices(sector, "Lortran") if it.suggested]
    errands = [errand for verb, _, errand in lines if verb == "NOBLE"]
    assert len(errands) == len(set(errands)) == 5
    assert max(int(count) for verb, count, _ in lines if verb == "BUILD") == 3
