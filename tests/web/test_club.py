"""The front door, finding a game, and all that a player can do on the web besides giving orders."""

import re
from datetime import timedelta

import pytest

from pbem.rulesets import ruleset_names
from tests.support.forms import sign_up, visit
from tests.support.moderated import ARMY, NAVY, close, gm_writes, opened
from tests.support.web import served
from tests.support.world import BUILD, GM, GURATI, KADESH, LORTRAN, NITRIX, SERVICE, fresh, reply, words_of

FLO, GUS = "flo@example.net", "gus@example.net"
SEAT = "/play/nova/Lortran/settings"


@pytest.fixture
def club(tmp_path, database):
    """One that is open, and allows practice."""
    settings = 'practice = true\n[club]\nopen = true\ngames_each = 2\nabout = "We play on **Mondays**."'
    with served(tmp_path, settings=settings, database=database) as made:
        yield made


def newcomer(web, address=FLO, name="Flo"):
    return sign_up(visit(web, "/signin"), address, name)


def test_the_front_door_says_the_same_live_and_as_files(club):
    club.start()
    club.start(name="over")
    club.cli("game end over --winner Gurati --yes")
    club.cli(f"game new dawn --ruleset emporex --seats 3 --schedule 'daily 21:00' --player Lortran={LORTRAN}")
    club.cli("game new covert --ruleset emporex --private")
    front = visit(club, "/")
    places = [front.text.index(words) for words in ("Mondays", "dawn", "2 seats free", "Daily 21:00", "nova", "over")]
    assert places == sorted(places) and "covert" not in front.text
    for name in ruleset_names():
        assert front.html.css_first(f'img[src="/picture-{name}.svg"]')
        assert front.client.get(f"/picture-{name}.svg").headers["Content-Type"] == "image/svg+xml"
        assert "the rules" in front.open(front.html.css_first(f'a[href$="-{name}.html"]').attributes["href"]).text

    club.cli(f"archive build {club.folder}/site")
    static = (club.folder / "site/index.html").read_text()
    assert all(words in static for words in ("<strong>Mondays</strong>", "2 seats free", "Gurati wins"))
    assert "covert" not in static and "<form" not in static and LORTRAN not in static
    for link in re.findall(r'(?:href|src)="([^":#]+)["#]', static):
        assert (club.folder / "site" / link).is_file(), link
    for command in ("JOIN%20dawn", "PLAY%20emporex", "PRACTICE%20emporex"):
        assert f"mailto:{SERVICE}?subject={command}&amp;body={command}" in static


def test_a_stranger_signs_up_on_the_way_to_a_seat_that_the_gm_left_open_in_a_closed_club(web):
    web.cli(f"game new dawn --ruleset emporex --seats 2 --player Lortran={LORTRAN}")
    form = visit(web, "/").follow("Join")
    assert "no link was sent" in form.press("Mail me a link", address=FLO).text
    assert not web.exchange().to(FLO)
    assert "no @, < or >" in form.press("Mail me a link", address=FLO, name="<b>Flo</b>").said
    table = sign_up(form, FLO, "Flo").press("Join this game", seat="Kadesh")
    assert table.said == "You play Kadesh in dawn. It has begun."
    assert web.exchange().to(FLO, "report") and web.json(f"player show {FLO}")[0]["name"] == "Flo"


def test_in_a_closed_club_a_stranger_asks_and_the_gm_lets_them_in(web):
    start = newcomer(web).follow("Start a game")
    assert start.buttons == ["Ask to be let in"]
    assert start.client.post("/play/new", data={"verb": "play", "ruleset": "emporex"}).status_code == 422
    assert "You have asked" in start.press("Ask to be let in").text
    assert f"{web.url}/gm/" in words_of(web.exchange().one(GM, "alert"))
    desk = visit(web, "/gm/", GM).press("Let in")
    assert desk.said == f"{FLO} is a member. 1 person is being mailed." and "Let in" not in desk.buttons
    assert "Waiting for 3 more players" in start.open("/play/new").press("Find me a game").text


def test_play_seats_people_from_both_doors_together_and_starts_after_two_days(club):
    room = newcomer(club).open("/").press("Play")
    club.exchange(reply(club.exchange(fresh(GUS, "PLAY emporex")).one(GUS), "CONFIRM"))
    assert "Waiting for 2 more players" in room.open("/").press("Play").text
    assert club.wait(days=2, seconds=1).to(FLO, "report")
    assert club.show("emporex-1")["options"]["deal"] == "fair"
    assert "Your orders are not in yet" in room.open("/play/").text


def test_a_made_game_has_its_options_bots_and_invitations_and_its_maker_starts_it(club):
    form = newcomer(club).open("/play/new?ruleset=emporex")
    assert form.value("option-deal") == "fair"
    wish = {"name": "duel", "seats": "4", "seat": "Gurati", "bots": "1", "invited": GUS, "option-deal": "classic"}
    refused = form.press("Make the game", wish, schedule="now and then")
    assert (refused.status, refused.value("invited"), refused.value("seat")) == (422, GUS, "Gurati")
    room = refused.press("Make the game", schedule="daily 21:00", timezone="Berlin")
    assert "by invitation" in newcomer(club, "hal@example.net", "Hal").open("/play/join?game=duel").text
    guest = visit(club, "/play/", GUS).follow("Join").press("Join this game")
    assert guest.buttons == ["Leave this game"]
    assert guest.client.post(guest.url.partition("?")[0] + "/lobby/start").status_code == 422
    assert room.press("Start now").said == "The game has begun."
    game = club.show("duel")
    assert (game["schedule"], game["timezone"], game["options"]["deal"]) == ("daily 21:00", "Europe/Berlin", "classic")
    assert [seat["bot"] for seat in game["seats"]] == [False, True, False, True]


@pytest.mark.parametrize("ruleset", [name for name in ruleset_names() if name != "moderated"])
def test_each_rulesets_form_makes_a_game_as_it_stands_which_can_be_called_off(club, ruleset):
    room = newcomer(club).open(f"/play/new?ruleset={ruleset}").press("Make the game")
    assert room.press("Call it off").agree().said == f"{ruleset}-1 is called off."
    assert club.json("game list") == []


def test_leaving_a_lobby_the_limit_on_games_and_practice(club):
    flo = newcomer(club)
    rooms = [flo.open("/play/new").press("Make the game") for _ in range(3)]
    assert "You are in 2 games that players made" in rooms[2].said
    assert rooms[0].press("Leave this game").said == "You have left emporex-1."
    practice = flo.open("/").press("Practise")
    assert "/play/practice-" in practice.url and "practice-" not in flo.open("/games.html").text
    assert practice.follow("Seat").press("End this practice").agree().said == "The practice game is over."


def test_a_least_reliability_is_shown_and_kept(web):
    web.start()
    web.to_deadline()
    web.cli("game new dawn --ruleset emporex --min-reliability 80")
    page = visit(web, "/play/join?game=dawn", LORTRAN)
    assert "you have sent 0%" in page.text and "Join this game" not in page.buttons
    assert page.client.post("/play/join", data={"game": "dawn"}).status_code == 422
    assert newcomer(web).open("/play/join?game=dawn").press("Join this game").said == "You play Lortran in dawn."


def test_waiting_notes_muting_and_an_absence(web):
    web.start("--early 0s")
    seat = visit(web, SEAT, LORTRAN).press("Wait for the deadline")
    for address in (LORTRAN, GURATI, KADESH, NITRIX):
        web.write("PASS", address)
    assert web.show()["turn"] == 1
    seat = seat.press("Save my notes", text="Gurati <lied>").press("Mute Gurati").press("Stop waiting")
    assert "Gurati <lied>" in words_of(web.exchange().one(LORTRAN, "report"))
    sent = web.exchange(reply(web.latest(GURATI), "BROADCAST\nHello\nENDPRESS"))
    assert sent.to(KADESH, "press") and not sent.to(LORTRAN, "press")
    assert seat.press("Unmute Gurati").said == "You get press from Gurati again."

    due = web.deadline()
    away = seat.press("Book it", first="2027-03-02", last="2027-03-06")
    assert web.deadline() > due + timedelta(days=3)
    away.press("Cancel my absence")
    assert web.deadline() == due


def test_a_draw_and_a_resignation_ask_first_and_a_standby_takes_over(web):
    web.start(players={"Lortran": LORTRAN, "Gurati": GURATI})
    flo = newcomer(web).follow("Account").press("Stand by", ruleset="emporex")
    question = visit(web, SEAT, LORTRAN).press("Resign")
    assert web.seat()["address"] == LORTRAN
    assert question.agree().said == "You have resigned from nova."
    assert "A seat is free" in words_of(web.exchange().one(FLO))
    table = flo.open("/").follow("Take over Lortran").press("Take over Lortran")
    assert table.said == "You have taken over Lortran in nova."
    assert table.follow("Seat").press("Vote for a draw").agree().said == "You vote for a draw."
    web.write("DRAW", GURATI)
    assert web.show()["status"] == "ended"


def test_someone_who_is_out_stops_the_mail(web):
    opened(web)
    close(web)
    gm_writes(web, "/all\nThe fleet sinks.\n/out Navy\n/release")
    seat = visit(web, "/play/coup/Navy/settings", NAVY)
    assert (
        "Resign…" not in seat.buttons and seat.press("Stop this game's mail").said == "You get no more mail from coup."
    )
    close(web)
    sent = gm_writes(web, "/all\nAll is quiet.\n/release")
    assert sent.to(ARMY) and not sent.to(NAVY)


def test_observing_and_stopping(web):
    web.start()
    web.start("--private", name="hidden")
    mine = newcomer(web).open("/nova/").follow("Observe").press("Observe this game")
    assert web.show()["observers"] == [FLO]
    assert mine.press("Stop observing").said == "You get no more mail from nova."
    assert [mine.open(f"/play/join?game={name}").status for name in ("hidden", "none")] == [404, 404]


def test_the_account(web):
    web.start()
    account = visit(web, "/play/", LORTRAN).press("Save my name", name="Ann").follow("Account")
    assert "name a city" in account.press("Save", timezone="Mars").said
    account = account.press("Save", timezone="Chicago", format="text").press("Change it", password="Grünkohl42")
    assert account.said == "Your password is changed in nova."
    receipt = web.exchange(fresh(FLO, f"SIGNON nova Lortran Grünkohl42\n{BUILD}")).one(LORTRAN, "receipt")
    assert "CST" in words_of(receipt) and not receipt.get_body(("html",))

    account.press("Add that address", address=FLO)
    web.exchange(reply(web.exchange().one(FLO), "CONFIRM"))
    assert web.json(f"player show {FLO}")[0]["name"] == "Ann"
    account.open("/play/account").press("Remove").agree().press("Move to that address", address=GUS)
    web.exchange(reply(web.exchange().one(GUS), "CONFIRM"))
    assert web.json(f"player show {GUS}")[0]["addresses"] == [GUS] and web.seat()["address"] == GUS


def test_signing_out_everywhere(web):
    web.start()
    phone, laptop = (visit(web, "/play/account", LORTRAN) for _ in range(2))
    assert "signed out everywhere" in laptop.press("Sign out everywhere").text
    assert phone.open("/play/").url.endswith("/signin")
    web.exchange(reply(web.latest(), BUILD))
    assert web.orders() == []


def test_nothing_that_can_be_typed_is_a_fault_of_ours(club):
    club.start(f"--player Kadesh={GM} --early 1h", players={"Lortran": LORTRAN, "Gurati": GURATI})
    club.cli("game new dawn --ruleset emporex")
    gm = visit(club, "/play/new", GM)
    room = gm.press("Make the game").url
    paths = ["/play/account", "/play/new", "/play/join?game=dawn", room, "/play/nova/Kadesh/settings", "/gm/_new"]
    paths += ["/gm/nova", "/gm/dawn", "/gm/nova/seat?name=Gurati", "/gm/_people", "/gm/_people?person=1"]
    forms = [form for path in paths for form in gm.open(path).forms() if "signout" not in form.address]
    assert len(forms) > 40
    for address, values in forms:
        for odd in ("", "9" * 30, "-1", "٣²", "\0%s{}<'\n@"):
            kept = {name: values.get(name) for name in ("verb", "ruleset", "game", "person", "part")}
            assert gm.client.post(address, data=dict.fromkeys(values, odd) | kept).status_code < 500, (address, odd)
    for path in (
        "/play/join?game=",
        "/play/new?ruleset=",
        "/play/?start=",
        "/gm/?search=",
        "/gm/_people?person=",
        "/gm/",
    ):
        for odd in ("9" * 30, "%00", "%ff%", "é"):
            assert gm.client.get(path + odd).status_code < 500, (path, odd)
