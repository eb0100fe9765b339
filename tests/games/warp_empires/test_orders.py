import pytest

from engine.lines import read_lines
from games.warp_empires import DARK_SUN
from games.warp_empires.phases.standing import MOST_STANDING_ORDERS
from pbem.reports.preview import forecast_text
from pbem.reports.templates import built_in_templates
from tests.games.warp_empires.table import Table


@pytest.fixture
def table():
    stacks = {"York": "Kalak: 2 Soldiers, 2 Outriders, Druid, Stone Walls", "Paris": "Hamanu: 2 Warriors"}
    hand = "March, March, Assassin, Famine, Fire Storm, Elven Traders"
    return Table(stacks, {"Kalak": hand}, offer="Templars, Gladiators, Warriors")


def forecast(table, sheet):
    return " ".join(forecast_text(DARK_SUN, table.view("Kalak"), "Kalak", sheet).split())


@pytest.mark.parametrize(
    ("typed", "filed"),
    [
        ("move king, two soldier from yor to ken", "MOVE 1 Sorcerer King, 2 Soldiers FROM York TO Kent"),
        ("Move all except druid from York via Wessex to Paris.", "MOVE ALL BUT 1 Druid FROM York VIA Wessex TO Paris"),
        ("recruit templar in york", "BUY 1 Templars AT York"),
        ("cast fire storm against ham", "PLAY Fire Storm ON Hamanu"),
        ("use all cards at paris when needed", "USE BATTLE CARDS AT Paris IF NEEDED"),
        ("retreat kent and eire", "RETREAT TO Kent, Eire"),
        ("extra 12", "EXTRA 12 GOLD"),
    ],
)
def test_lines_that_mean_the_same_are_spelt_the_same(table, typed, filed):
    for text in (typed, filed):
        assert [order.text for order in DARK_SUN.parse(table.view("Kalak"), read_lines(text)).orders] == [filed]


@pytest.mark.parametrize(
    ("typed", "filed"),
    [
        ("dump march orders x2", ["DISCARD 2 March Orders"]),
        ("dump a march card", ["DISCARD 1 March"]),
        ("send the druid to Paris through Kent", ["MOVE 1 Druid FROM York VIA Kent TO Paris"]),
        ("send everyone in York and Wessex to Kent", ["MOVE ALL FROM York TO Kent", "MOVE ALL FROM Wessex TO Kent"]),
        ("move the York and Wessex stacks up to Kent", ["MOVE ALL FROM York TO Kent", "MOVE ALL FROM Wessex TO Kent"]),
        ("the Wessex soldiers march to Kent", ["MOVE 3 Soldiers FROM Wessex TO Kent"]),
    ],
)
def test_a_free_line_picks_among_stacks_and_like_cards(typed, filed):
    stacks = {"York": "Kalak: 2 Soldiers, Druid", "Wessex": "Kalak: 3 Soldiers"}
    view = Table(stacks, {"Kalak": "March, March Orders, March Orders"}).view("Kalak")
    assert [order.text for order in DARK_SUN.parse(view, read_lines(typed)).orders] == filed


@pytest.mark.parametrize("form", DARK_SUN.grammar.reference, ids=lambda form: form.example)
def test_every_example_is_an_order(table, form):
    assert len(DARK_SUN.parse(table.view("Kalak"), read_lines(form.example)).orders) == 1


@pytest.mark.parametrize(
    ("line", "explanation"),
    [
        ("MOVE Druid FROM York TO Silt", "Silt is Perilous terrain"),
        ("MOVE Druid FROM York VIA Silt TO Oslo", "Silt is Perilous terrain"),
        ("MOVE Soldiers FROM York TO Oslo", "since no unit can cross impassable terrain"),
        ("MOVE Soldiers FROM York TO Prague", "as far as Frisia"),
        ("MOVE Druid FROM Kent TO Paris", "Your stacks are at York"),
        ("MOVE Druid FROM York TO York", "twice"),
        ("MOVE 3 Soldiers FROM York TO Kent", "short of 1 Soldiers"),
        ("MOVE Druid FROM York TO Pariss", "Did you mean Paris"),
        ("MOVE Druid FROM York", "Write it as"),
        ("PLAY Spies ON Paris", "You hold no Spies"),
        ("PLAY Assassin", "ON <territory>"),
        ("PLAY Assassin ON Hamanu", "on a territory"),
        ("PLAY Assassin ON Kent", "Kent has none"),
        ("PLAY Fire Storm ON Kalak", "not one of your rivals"),
        ("PLAY Famine ON Frisia", "no income to lose"),
        ("PLAY Elven Traders ON York", "takes no target"),
        ("BUY Druid AT York", "short of 1 Druid"),
        ("DISCARD 3 March", "only 2 March"),
        ("USE Assassin ALWAYS", "with PLAY"),
        ("EXTRA 5 AT Kent", "only in a City State"),
        ("attack Paris", "MOVE ALL FROM"),
    ],
)
def test_a_faulty_line_is_explained(table, line, explanation):
    (message,) = table.problems("Kalak", line)
    assert explanation in message


def test_a_move_without_a_card_is_explained():
    assert "needs a Move card" in Table().problems("Kalak", "MOVE ALL FROM York TO Kent")[0]


def test_a_spell_without_a_wizard_is_explained():
    table = Table(hands={"Kalak": "Divination"})
    table.state.stacks["York"].units = ["Soldiers"]
    assert "no wizard" in table.problems("Kalak", "PLAY Divination")[0]


def test_a_standing_order_persists_until_it_is_replaced_or_cancelled(table):
    table.turn_of(Kalak="TARGET Druid\nEXTRA 5").turn_of().turn_of(Kalak="TARGET Templars")
    assert list(table.view("Kalak").own.standing) == ["EXTRA 5 GOLD", "TARGET Templars"]
    assert list(table.turn_of(Kalak="CANCEL EXTRA").view("Kalak").own.standing) == ["TARGET Templars"]


def test_standing_orders_are_limited(table):
    places = [place for place, territory in table.state.atlas.territories.items() if territory.passable]
    table.turn_of(Kalak="\n".join(f"SHOW Druid AT {place}" for place in places[: MOST_STANDING_ORDERS + 1]))
    assert table.outcomes()[-2:] == ["done", "too_many"]


def test_the_forecast_gives_routes_gains_battles_and_gold(table):
    text = forecast(
        table, "MOVE Druid FROM York TO Frisia\nMOVE ALL FROM York TO Paris\nPLAY Elven\nBUY Templars AT York"
    )
    assert "March takes Druid from York to Frisia via Dogger" in text
    assert "You take Frisia" in text
    assert "your Force of 26 meets 2 units of Hamanu, at a guess 11" in text
    assert "Your Sorcerer King will fight at Paris" in text
    assert "10 + at least 1 from cards + 7 revenue - 8 for recruits = 10" in text


@pytest.mark.parametrize(
    ("sheet", "warning"),
    [
        ("MOVE 1 Outriders FROM York TO Kent\n" * 2 + "MOVE Druid FROM York TO Eire", "Move cards run out"),
        ("MOVE Druid FROM York TO Kent\nMOVE Druid FROM York TO Eire", "a unit moves once"),
        ("BUY ALL AT York", "gold runs out"),
        ("PLAY Elven Traders\nPLAY Elven Traders", "uses up that card"),
        ("MOVE Soldiers FROM York TO Paris\nPLAY Fire Storm ON Paris", "no wizard"),
    ],
)
def test_a_failure_that_the_forecast_foretold_is_a_refusal(table, sheet, warning):
    view, orders = table.view("Kalak"), table.parse("Kalak", sheet).orders
    (cause,) = [it.cause for it in DARK_SUN.caveats(view, orders, DARK_SUN.forecast(view, orders)) if it.fails]
    assert warning in built_in_templates().part(DARK_SUN, "caveat.j2", cause=cause, view=view, seat="Kalak")
    assert len(table.turn_of(Kalak=sheet).of("OrderRefused")) == 1


def test_the_forecast_leaves_the_view_as_it_was(table):
    view = table.view("Kalak")
    sheet = read_lines("MOVE Druid FROM York TO Kent\nPLAY Assassin ON Paris\nBUY Templars AT York\nKEEP March")
    DARK_SUN.forecast(view, DARK_SUN.parse(view, sheet).orders)
    assert (view, view.mine) == (table.view("Kalak"), table.view("Kalak").mine)


def test_of_two_standing_orders_of_one_kind_the_first_is_told_that_it_is_replaced():
    table = Table().turn_of(Kalak="KEEP Bold Ploy\nKEEP Wall of Fire")
    assert table.outcomes() == ["replaced", "done"]
