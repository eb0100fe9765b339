"""The GM's desk."""

from datetime import timedelta

import pytest

from pbem.rulesets import ruleset_names
from tests.support.forms import visit
from tests.support.world import BUILD, GM, GURATI, KADESH, LORTRAN, reply, words_of

NEW = "new@example.net"


@pytest.fixture
def desk(web):
    web.start()
    return visit(web, "/gm/nova", GM)


@pytest.mark.parametrize("ruleset", ruleset_names())
def test_each_rulesets_form_makes_a_game_whose_settings_can_be_saved_as_they_stand(web, ruleset):
    game = visit(web, f"/gm/_new?ruleset={ruleset}", GM).press("Make the game")
    assert game.said == f"{ruleset}-1 is forming. No one was mailed."
    assert game.press("Save the settings").said.startswith("Nothing was changed.")
    game.press("Delete the game").agree()
    assert web.json("game list") == []


def test_a_game_from_the_form_is_the_one_that_the_flags_make(web):
    (rules := web.folder / "rules.toml").write_text('[units]\n"House Troops" = { cost = 3 }\n')
    (scenario := web.folder / "start.toml").write_text(web.cli("scenario emporex --seats 3 --seed x"))
    texts = {"schedule": "sun 18:00", "timezone": "Asia/Tokyo", "early": "30m", "grace": "24h", "graces": "1"}
    texts |= {"seats": "3", "absence_days": "7", "league": "winter", "min_reliability": "80", "seed": "x"}
    ticks = dict.fromkeys(("anonymous", "passwords_only", "hold_reports", "private", "needs_record", "repeat"), True)
    flags = " ".join(f"--{name} '{value}'".removesuffix(" 'True'") for name, value in (texts | ticks).items())
    flags = flags.replace("_", "-") + f" --house-rules {rules} --scenario {scenario} --no-press --invite {NEW}"
    web.cli(
        f"game new typed --ruleset emporex --player Lortran={LORTRAN} --bot Gurati:strong --option deal=fair {flags}"
    )

    more = {"address-Lortran": LORTRAN, "bot-Gurati": "strong", "invited": NEW, "press": None}
    more |= {"file-scenario": {"start.toml": scenario.read_bytes()}, "file-house_rules": {"bad.toml": b"[unit]\nx = 1"}}
    refused = visit(web, "/gm/_new", GM).press("Make the game", texts | ticks | more, name="tapped")
    assert refused.said.startswith("bad.toml: ")
    refused.press("Make the game", {"text-house_rules": rules.read_text()})
    assert web.show("tapped") == web.show("typed") | {"name": "tapped"}


def test_seating_someone_twice_is_warned_of(web, desk):
    seats = {"address-Lortran": NEW, "address-Gurati": NEW, "start": True}
    assert "knows the secrets of each" in desk.open("/gm/_new").press("Make the game", seats).said
    question = desk.follow("Manage Gurati").press("Give it to them", address=LORTRAN)
    assert "has sat as Lortran" in question.said and web.seat("Gurati")["address"] == GURATI
    assert "nothing changed" in desk.follow("Manage Gurati").press("Give it to them", address=GURATI).said
    web.cli(f"game new dawn --ruleset emporex --player Lortran={NEW}")
    assert "knows the secrets of each" in desk.open("/gm/dawn").press("Seat them", address=NEW).said


def test_it_names_who_is_late_in_grace_and_minded_and_shows_no_sheet(web):
    web.start("--grace 12h --graces 3", players={"Lortran": LORTRAN, "Gurati": GURATI, "Kadesh": KADESH})
    web.write("SET NAME Bo", GURATI)
    web.write("SET NAME Cy", KADESH)
    for _ in range(2):
        web.write("PASS")
        web.write("PASS", GURATI)
        web.cli("turn run nova --yes")
        web.exchange()
    web.write(BUILD)
    desk = visit(web, "/gm/", GM)
    assert "Owing orders: Gurati (Bo) The bot plays for: Kadesh (Cy)" in desk.text
    web.to_deadline()
    assert "In grace: Gurati (Bo)" in desk.open("/gm/").text
    game = desk.follow("nova")
    assert "Gurati Bo In grace" in game.text and "BUILD" not in game.text + game.follow("Log").text
    end_of_grace = web.now + timedelta(hours=12)
    game.press("Extend", by="12h")
    assert abs(web.deadline() - end_of_grace - timedelta(hours=12)) < timedelta(minutes=1)


def test_a_gm_who_plays_in_an_anonymous_game_is_not_told_who_the_others_are(web):
    web.start("--anonymous", players={"Lortran": LORTRAN, "Gurati": GM})
    web.write("SET NAME Ann")
    desk = visit(web, "/gm/", GM)
    for path in ("/gm/", "/gm/nova", "/gm/nova/seat?name=Lortran", "/gm/nova/log", "/gm/nova/press"):
        assert not {"Ann", LORTRAN} & set(desk.open(path).text.replace("(", " ").replace(")", " ").split()), path
    assert "nova" not in desk.follow("People").follow("Ann").text


def test_extending_says_truly_who_was_told_and_an_earlier_deadline_asks_first(web, desk):
    due = web.deadline()
    assert desk.press("Extend", by="12h").said.endswith("4 people are being mailed.")
    assert web.deadline() == due + timedelta(hours=12) and len(web.exchange()) == 4
    refused = desk.press("Extend", by="a while")
    assert (refused.status, refused.value("by")) == (422, "a while")

    question = desk.press("Set it", when="2027-03-02T09:00")
    assert "EARLIER" in question.said and web.deadline() == due + timedelta(hours=12)
    question.agree()
    assert web.deadline().isoformat() == "2027-03-02T09:00:00+00:00"

    paused = desk.press("Pause")
    web.exchange()
    assert paused.press("Extend").said.endswith("when it resumes. No one was mailed.") and web.exchange() == []


def test_settings_change_only_what_was_changed_on_the_form(web, desk):
    web.cli("game set nova --league winter")
    question = desk.press("Save the settings", schedule="every 12h", early="30m", press=None)
    assert "EARLIER" in question.said and web.show()["press"]
    saved = question.agree()
    assert saved.said.startswith("Changed: schedule, early, press.")
    assert [web.show()[key] for key in ("league", "early_seconds", "press")] == ["winter", 1800, False]
    saved.press("Save the settings", early="", league="")
    assert [web.show()[key] for key in ("league", "early_seconds", "schedule")] == [None, None, "every 12h"]


def test_running_a_paused_game_says_that_it_resumes_and_invites_no_second_run(web, desk):
    question = desk.press("Pause").press("Run the turn now")
    assert "this resumes it" in question.said and "no orders from Lortran" in question.said
    after = question.agree()
    web.exchange()
    for page in (after, after.open(after.url), question.agree()):
        assert not any(button.startswith("Run") for button in page.buttons)
    assert desk.press("Run the turn now").status == 422
    web.exchange()
    assert web.show()["turn"] == 2


def test_holding_rolling_back_and_ending(web, desk):
    desk.press("Save the settings", hold_reports=True)
    web.to_deadline()
    desk.open("/gm/nova").press("Release the reports", note="The Emperor is watching.").agree()
    assert "The Emperor is watching." in words_of(web.exchange().one(LORTRAN, "report"))
    rolled = desk.open("/gm/nova").press("Roll back Turn 1", note="A mail was late.").agree()
    assert (web.show()["status"], web.show()["turn"]) == ("paused", 1)
    assert "Gurati wins" in rolled.press("End it", {"winner-Gurati": True}).agree().text


def test_press_to_the_gm_is_read_and_answered(web, desk):
    web.exchange(reply(web.latest(GURATI), "PRESS TO GM\nMore <time>?\nENDPRESS\nPRESS TO Kadesh\nPsst\nENDPRESS"))
    press = desk.open("/gm/").follow("Gurati in nova")
    assert "More <time>?" in press.text and "Psst" not in press.text
    assert "Gurati in nova" not in desk.open("/gm/").text
    desk.follow("Press").press("Send", text="Two days.")
    desk.press("Announce", text="No turns on Sunday.")
    sent = web.exchange()
    assert [len(sent.to(address, "press")) for address in (GURATI, LORTRAN)] == [2, 1]


def test_managing_a_seat(web, desk):
    def manage():
        return desk.follow("Manage Gurati")

    manage().press("Send their report again")
    manage().press("Mail a new password").agree()
    assert [mail["X-PBEM-Kind"] for mail in web.exchange().to(GURATI)].count("report") == 1
    manage().press("Move the seat", address=NEW).agree()
    assert web.seat("Gurati")["address"] == NEW
    manage().press("Open it for takeover").agree()
    assert web.seat("Gurati")["open_for_takeover"]
    manage().press("Let the bot play", level="strong")
    assert (web.seat("Gurati")["open_for_takeover"], web.seat("Gurati")["bot_level"]) == (False, "strong")
    manage().press("Give it to them", address=GURATI).agree()
    assert web.seat("Gurati")["address"] == GURATI


def test_managing_a_person(web, desk):
    theirs = web.signed_in(GURATI)
    person = desk.open("/gm/_people?search=GURATI").follow("Player")
    person = person.press("Add it", other=NEW).press("Sign them out")
    assert web.json(f"player show {NEW}")[0]["addresses"] == [GURATI, NEW] and theirs.get("/play/").url.endswith(
        "/signin"
    )
    assert "Make one person" in person.press("Add it", other=KADESH).said
    assert GURATI not in person.press("Erase them").agree().text and web.seat("Gurati")["bot"]


def test_the_lists_are_paged_and_searched(web):
    for number in range(11):
        web.cli(f"game new g{number} --ruleset emporex")
    desk = visit(web, "/gm/", GM)
    assert "g0" not in desk.text and "g0" in desk.follow("More").text
    assert "g0" in desk.open("/gm/?search=G0").text and "No game" in desk.open("/gm/?search=%25").text
