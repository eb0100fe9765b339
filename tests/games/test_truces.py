"""Truces and the bots' dealing, in every game that has them."""

from itertools import islice

import msgspec
import pytest

from engine.dice import Dice
from engine.diplomacy import TruceCaveat
from engine.envoy import Envoy
from engine.playtest import Playtest
from engine.ruleset import RuleError, Wait
from engine.truces import NO_TRUCES, OfferTruce, Truce, TruceNews, Truces
from pbem.reports.preview import forecast_text, preview
from pbem.rulesets import load_ruleset, ruleset_names
from tests.games.prepared import built_once

DEALING = [name for name in ruleset_names() if load_ruleset(name).diplomacy]


@pytest.fixture(params=DEALING)
def game(request):
    return Playtest(load_ruleset(request.param))


def news(game, seat=None):
    return [(it.what, it.seat, it.other) for it in game.all(TruceNews, seat)]


def read(game, seat):
    return " ".join(preview(game, seat).text.split())


def attacks(game, seat, text):
    orders = game.parse(seat, text).orders
    return [
        (order.text, it) for order, it in game.ruleset.diplomacy.victims(game.view(seat), orders) if it in game.seats
    ]


@built_once
def before_an_attack(name):
    """A position in which a bot is about to attack another, with one line that would be carried out."""
    game = Playtest(load_ruleset(name), seed="truces")
    for _ in game.turns():
        for seat in game.waiting.seats:
            for line, victim in attacks(game, seat, game.bot_text(seat))[:1]:
                if line.startswith(("ATTACK", "MOVE", "PLAY")) and "fail" not in forecast_text(
                    game.ruleset, game.view(seat), seat, line
                ):
                    game.attack = seat, victim, line
                    return game
    raise AssertionError("no bot attacked")


@pytest.fixture(params=DEALING)
def tense(request):
    return before_an_attack(request.param)


def bind(game, seat, other):
    game.state.truces = Truces((Truce((seat, other), 99),))


def test_the_three_board_games_have_them():
    assert sorted(DEALING) == ["dark-sun", "emperor-wars", "emporex"]


def test_an_offer_is_shown_accepted_and_runs_out_and_no_third_seat_hears(game):
    one, other, third = game.seats[:3]
    game.play_strictly({one: f"OFFER TRUCE TO {other} FOR 2 TURNS"})
    assert f"ACCEPT TRUCE FROM {one}" in read(game, other)
    assert f"ACCEPT TRUCE FROM {one}" in [choice.text for choice in game.ruleset.choices(game.view(other), ())]
    first = game.ruleset.diplomacy.turn(game.view(other))
    game.play_strictly({other: f"ACCEPT TRUCE FROM {one}"})
    assert game.view(one).truces.in_force == (Truce((one, other), first + 1),)
    assert f"truce with {other} through turn {first + 1}" in read(game, one)
    for reader in (third, None):
        assert (game.view(reader).truces, "truce" in read(game, reader).lower()) == (NO_TRUCES, False)
    while game.view(one).truces.in_force:
        game.play({})
    assert (news(game), game.ruleset.diplomacy.turn(game.view(one))) == ([("over", one, other)], first + 2)
    assert b"truces" not in game.ruleset.dump(game.state)


def test_an_offer_lapses_unanswered_and_cannot_then_be_accepted(game):
    one, other = game.seats[:2]
    game.play({one: f"OFFER TRUCE TO {other} FOR 2 TURNS"})
    game.play({})
    assert news(game) == [("lapsed", one, other)]
    assert "offered you no truce" in " ".join(
        forecast_text(game.ruleset, game.view(other), other, f"ACCEPT TRUCE FROM {one}").split()
    )
    game.play({other: f"ACCEPT TRUCE FROM {one}"})
    assert (news(game, other), news(game, one)) == ([("not offered", other, one)], [])


def test_an_offer_can_be_taken_back_before_it_is_accepted(game):
    one, other = game.seats[:2]
    game.play({one: f"OFFER TRUCE TO {other} FOR 2 TURNS"})
    game.play({other: f"ACCEPT TRUCE FROM {one}", one: f"END TRUCE WITH {other}"})
    assert news(game) == [("withdrawn", one, other), ("not offered", other, one)]


def test_faulty_orders_get_a_remedy(game):
    one, other = game.seats[:2]
    assert "cannot have a truce" in game.problems(one, f"OFFER TRUCE TO {one} FOR 2 TURNS")[0]
    assert "none to end" in " ".join(
        forecast_text(game.ruleset, game.view(one), one, f"END TRUCE WITH {other}").split()
    )
    assert "FOR 3 TURNS" in game.problems(one, f"OFFER TRUCE TO {other}")[0]
    assert "1 to 20" in game.problems(one, f"OFFER TRUCE TO {other} FOR 50 TURNS")[0]


def test_everyday_words_are_still_chat(game):
    parsed = game.parse(game.seats[0], "END\nEnd turn\nEnd of orders.\nRefuse to lose!\nShall we have a truce?")
    assert (parsed.orders, parsed.problems) == ([], [])


def test_an_attack_is_warned_of_goes_ahead_and_is_told_to_all(tense):
    seat, victim, line = tense.attack
    bind(tense, seat, victim)
    view, orders = tense.view(seat), tense.parse(seat, line).orders
    caveats = tense.ruleset.caveats(view, orders, tense.ruleset.forecast(view, orders))
    assert [(it.line, it.fails) for it in caveats if it.cause == TruceCaveat("breaks", victim)] == [(1, False)]
    tense.play({seat: f"END TRUCE WITH {victim}\n{line}"})
    assert news(tense) == [("broken", seat, victim)]
    assert f"{seat} broke its truce with {victim}" in read(tense, None)
    assert tense.view(None).truces == Truces(breakers=(seat,))
    for bot in set(tense.waiting.seats) - {seat}:
        (answer,) = tense.answers(bot, {seat: f"OFFER TRUCE TO {bot} FOR 1 TURN"})
        assert answer.verdict == "distrust"


def test_a_breach_frees_the_breakers_other_partners(tense):
    seat, victim, line = tense.attack
    third = next(other for other in tense.waiting.seats if other not in (seat, victim))
    tense.state.truces = Truces((Truce((seat, victim), 99), Truce((third, seat), 99)))
    tense.play({seat: line})
    assert news(tense, third) == [("broken", seat, victim), ("over", third, seat)]


def test_notice_ends_a_truce_with_no_blame(game):
    one, other = game.seats[:2]
    bind(game, one, other)
    game.play_strictly({other: f"END TRUCE WITH {one}"})
    assert (news(game), game.view(one).truces) == ([("ended", other, one)], NO_TRUCES)


def test_a_bot_refuses_its_prey_and_spares_a_partner(tense):
    seat, victim, _ = tense.attack
    envoy = Envoy(tense.ruleset, tense.view(seat))
    assert all(
        envoy.verdict_on(prey) != "agreed"
        for _, prey in attacks(tense, seat, tense.ruleset.bot(tense.view(seat), Dice(b"envoy")))
    )
    bind(tense, seat, victim)
    assert victim not in dict(attacks(tense, seat, tense.bot_text(seat))).values()


def test_a_bot_does_as_it_answered_and_refuses_the_leader_and_a_long_truce(game):
    verdicts = set()
    for seat in game.seats:
        bots = [other for other in game.seats if other != seat]
        texts = {seat: "\n".join(f"OFFER TRUCE TO {bot} FOR 5 TURNS" for bot in bots)}
        for bot in bots:
            (answer,) = game.answers(bot, texts)
            (longer,) = game.answers(bot, {seat: f"OFFER TRUCE TO {bot} FOR 6 TURNS"})
            verb = "ACCEPT" if answer.verdict == "agreed" else "DECLINE"
            assert f"{verb} TRUCE FROM {seat}" in game.bot_text(bot, texts)
            assert longer.verdict == ("too long" if answer.verdict == "agreed" else answer.verdict)
            assert (answer.verdict == "leader") == Envoy(game.ruleset, game.view(bot)).is_too_strong(seat)
            verdicts.add(answer.verdict)
    assert "agreed" in verdicts


@pytest.mark.slow
def test_bots_bound_to_everyone_break_nothing_and_earn_no_refusal(game):
    pairs = [(one, other) for at, one in enumerate(game.seats) for other in game.seats[at + 1 :]]
    game.state.truces = Truces(tuple(Truce(pair, 99) for pair in pairs))
    for _ in islice(game.turns(), 14):
        assert "broken" not in [what for what, *_ in news(game)]
    assert game.refused == []


@pytest.mark.slow
def test_a_bot_sometimes_offers_a_player_a_truce_against_a_third_who_leads(game):
    seat, offers = game.seats[0], 0
    for number in range(4):
        game = Playtest(game.ruleset, seed=f"proposals {number}")
        while isinstance(game.waiting, Wait) and game.turn < 12 and seat in game.waiting.seats:
            views = {bot: game.view(bot) for bot in game.waiting.seats if bot != seat}
            game.play({seat: game.bot_text(seat).replace("ACCEPT TRUCE", "DECLINE TRUCE")}, bots=list(views))
            for sheet in game.sheets:
                for order in (it for it in sheet.orders if isinstance(it.action, OfferTruce)):
                    offers += 1
                    assert order.action.other == seat
                    assert Envoy(game.ruleset, views[sheet.seat]).leader not in (None, seat, sheet.seat)
        if offers:
            break
    assert offers


def test_a_state_with_truces_is_stored_and_imagined_whole(game):
    one, other = game.seats[:2]
    bind(game, one, other)
    assert game.ruleset.load(game.ruleset.dump(game.state)).truces == game.state.truces
    view = game.view(one)
    assert game.ruleset.view(game.ruleset.imagine(view, Dice(b"guess")), one).truces == view.truces
    assert msgspec.to_builtins(view)["truces"]["in_force"]


def test_an_edit_cannot_make_a_truce_with_a_stranger(game):
    bind(game, game.seats[0], "Nobody")
    with pytest.raises(RuleError, match='no seat "Nobody"'):
        game.ruleset.validate(game.state)


def test_with_sequential_turns_an_offer_waits_for_its_recipients_go():
    game = Playtest(load_ruleset("dark-sun"), options={"turns": "sequential"})
    first, second, third = game.view(None).priority[:3]
    game.play({first: f"OFFER TRUCE TO {third} FOR 2 TURNS"})
    game.play({second: ""})
    game.play({third: f"ACCEPT TRUCE FROM {first}"})
    assert news(game) == [("agreed", third, first)]
