"""The orders that the form and the web offer, and what a receipt says of single lines."""

from itertools import islice

import pytest

from engine.lines import read_lines
from engine.playtest import Playtest
from games.warp_empires import DARK_SUN
from games.warp_empires.caveats import KingInDanger
from games.warp_empires.choices import WIDEST_SUGGESTION
from pbem.reports.templates import built_in_templates
from tests.games.warp_empires.table import Table
from tests.games.warp_empires.test_modules import ISLES


def orders_of(view, sheet):
    parsed = DARK_SUN.parse(view, read_lines(sheet))
    assert parsed.problems == []
    return parsed.orders


def caveats(view, sheet):
    orders = orders_of(view, sheet)
    return DARK_SUN.caveats(view, orders, DARK_SUN.forecast(view, orders))


def failures(view, sheet):
    return [caveat for caveat in caveats(view, sheet) if caveat.fails]


def texts(table, sheet=""):
    view = table.view("Kalak")
    return [choice.text for choice in DARK_SUN.choices(view, orders_of(view, sheet))]


@pytest.mark.parametrize("options", [{}, {"module": ISLES}], ids=["dark sun", "isles"])
def test_every_choice_is_canonical_and_works_after_the_lines_before_it(options):
    game = Playtest(DARK_SUN, seed="choices", options=options)
    for turn in islice(game.turns(), 0, 9, 3):
        view = game.view(game.waiting.seats[turn % 2])
        sheet = "\n".join(game.bot_text(view.seat).splitlines()[: turn // 2])
        sites = {site.name for site in DARK_SUN.board(view).sites} | {""}
        for choice in DARK_SUN.choices(view, orders_of(view, sheet)):
            picked = [f"{item.most} {item.name}" if item.counted else item.name for item in choice.items[-1:]]
            filled = [choice.blank.format(pick) for pick in picked or choice.numbers or ()]
            for text in (choice.text, *filled):
                assert orders_of(view, f"{sheet}\n{text}")[-1].text == text.replace(" 1 TURNS", " 1 TURN")
                assert failures(view, f"{sheet}\n{text}") == [], text
            assert {choice.at, choice.to} <= sites


def test_the_suggested_lines_work_alone_and_all_together_and_are_short():
    game, widths = Playtest(DARK_SUN, seed="suggested"), []
    for _ in islice(game.turns(), 10):
        for view in map(game.view, game.waiting.seats):
            lines = [choice.text for choice in DARK_SUN.choices(view, ()) if choice.suggested]
            assert [failures(view, sheet) for sheet in (*lines, "\n".join(lines))] == [[]] * (len(lines) + 1)
            assert not any(line.startswith("KEEP") for line in lines)
            widths += map(len, lines)
    assert len(widths) > 100
    assert max(widths) <= WIDEST_SUGGESTION


def test_choices_allow_for_what_the_sheet_has_spent():
    table = Table({"York": "Kalak: Druid"}, {"Kalak": "March, Elven Traders"}, offer="Templars, Gladiators", gold=3)
    assert {"MOVE ALL FROM York TO Paris", "PLAY Elven Traders", "BUY 1 Gladiators AT York"} <= set(texts(table))
    after = texts(table, "MOVE Druid FROM York TO Kent\nPLAY Elven Traders\nBUY Templars AT York")
    assert not [text for text in after if text.startswith(("MOVE", "PLAY", "BUY"))]


def test_the_form_does_not_send_a_king_against_a_stronger_stack_or_leave_him_beside_it():
    table = Table({"York": "Kalak: Druid", "Eire": "Hamanu: 9 Soldiers"}, {"Kalak": "March"})
    (move,) = [choice for choice in DARK_SUN.choices(table.view("Kalak"), ()) if choice.suggested]
    assert table.state.atlas.distances("Eire")[move.to] > 3


@pytest.mark.parametrize(
    ("sheet", "fails", "words"),
    [
        ("MOVE Soldiers FROM York TO Kent\nMOVE King FROM York TO Eire", True, "Your Move cards run out"),
        ("BUY ALL AT York", True, "Your gold runs out"),
        ("PLAY Elven Traders\nBUY ALL AT York", False, "A good roll for gold may save it"),
        ("MOVE Soldiers FROM York TO Paris", False, "Your Force of 4 meets about 11 at Paris"),
        ("MOVE King, Soldiers FROM York VIA Kent TO Frisia", False, "An enemy at Kent is in the way"),
        ("KEEP Grand March, March Orders, March", False, "only Move cards"),
    ],
)
def test_a_doubtful_line_gets_a_caveat(sheet, fails, words):
    stacks = {"York": "Kalak: Soldiers", "Paris": "Hamanu: 2 Warriors", "Kent": "Hamanu: Slave Soldiers"}
    view = Table(stacks, {"Kalak": "March, Elven Traders"}, offer="Templars, Gladiators, Warriors").view("Kalak")
    (caveat,) = (it for it in caveats(view, sheet) if not isinstance(it.cause, KingInDanger))
    assert (caveat.line, caveat.fails) == (len(sheet.splitlines()), fails)
    assert words in built_in_templates().part(DARK_SUN, "caveat.j2", cause=caveat.cause, view=view, seat="Kalak")


@pytest.mark.parametrize(
    ("sheet", "place"),
    [("MOVE King FROM York TO Kent", "Kent"), ("MOVE 9 Soldiers FROM York TO Wessex", "York"), ("EXTRA 1", None)],
)
def test_a_move_that_leaves_the_king_in_danger_gets_a_caveat(sheet, place):
    view = Table({"York": "Kalak: 9 Soldiers", "Paris": "Hamanu: 4 Warriors"}, {"Kalak": "March"}).view("Kalak")
    assert [(type(it.cause), it.cause.place) for it in caveats(view, sheet)] == [(KingInDanger, place)] * bool(place)


def test_arrows_follow_the_way_that_each_move_takes():
    view = Table(hands={"Kalak": "March"}).view("Kalak")
    (arrow,) = DARK_SUN.arrows(view, orders_of(view, "MOVE ALL FROM York VIA Wessex TO Paris\nEXTRA 5"))
    names = {site.at: site.name for site in DARK_SUN.board(view).sites}
    assert ([names[at] for at in arrow.path], arrow.owner) == (["York", "Wessex", "Paris"], "Kalak")
