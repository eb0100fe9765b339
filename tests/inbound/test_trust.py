"""Every command, by every credential, through every door; and the ways in which a seat could once be taken."""

import json
import re
from datetime import timedelta

import pytest

from pbem.mail_commands import COMMANDS
from pbem.trust import Need, Trust, Verdict, verdict
from tests.docs.test_guides import DOCS
from tests.support.world import BUILD, DAMPER, GM, GURATI, KADESH, LORTRAN, NITRIX, fresh, password_in, reply, words_of

EVE, NEW = "eve@example.net", "new@example.net"
DO, HOLD, NO = "done", "held", "refused"
CREDENTIALS = ("from alone", "token elsewhere", "old token", "token", "password")
ASKS = DO, DO, DO, DO, DO
PLAYS = HOLD, HOLD, HOLD, DO, DO
ENROLS = HOLD, None, HOLD, DO, HOLD  # from another address it is that address's own request
TABLE = {
    BUILD: PLAYS,
    **dict.fromkeys(["PASS", "CLEAR", "UNDO", "DROP 1", f"CHANGE 1 TO {BUILD}", f"ADD\n{BUILD}"], PLAYS),
    **dict.fromkeys(
        [f"FOR TURN 5\n{BUILD}", "WAIT", "NOWAIT", "DRAW", "NODRAW", "MUTE Gurati", "UNMUTE Gurati"], PLAYS
    ),
    **dict.fromkeys(["ABSENCE 2027-04-01 TO 2027-04-02", "NOTE mine", "SET TIMEZONE UTC", "SET FORMAT TEXT"], PLAYS),
    **dict.fromkeys(["ABSENCE OFF IN nova", "START GAME", "CANCEL GAME", "LEAVE GAME", f"INVITE {NEW}"], PLAYS),
    **dict.fromkeys(["ORDERS", "STATUS", "REPORT"], ASKS),
    **dict.fromkeys(["HELP", "RULES emporex battle", "LIST", "STANDINGS", "STOP"], (DO, None, DO, DO, DO)),
    **dict.fromkeys(["PRESS TO Gurati\nHello\nENDPRESS", "BROADCAST\nHello\nENDPRESS"], (HOLD, HOLD, DO, DO, DO)),
    **dict.fromkeys(["JOIN dawn", "OBSERVE dawn", "STANDBY", "PLAY emporex", "CREATE dusk emporex", "APPLY"], ENROLS),
    "PRACTICE emporex": ENROLS,
    "SET NAME Ann": (HOLD, HOLD, HOLD, DO, NO),
    f"SET ADDRESS {NEW}": (NO, NO, HOLD, HOLD, DO),
    "SET PASSWORD chosen-word1": (NO, NO, HOLD, HOLD, DO),
    f"SET ALIAS {NEW}": (NO, NO, HOLD, HOLD, NO),
    "RESIGN": (HOLD, HOLD, HOLD, HOLD, HOLD),
}
NEED_A_LOBBY = ("START GAME", "CANCEL GAME", "LEAVE GAME", "INVITE")


def by(world, credential, text):
    old, new = world.all.to(LORTRAN, "report")[:2]
    password = password_in(world.all.to(LORTRAN, "welcome")[0])
    return {
        "from alone": fresh(LORTRAN, text, "nova"),
        "token elsewhere": reply(new, text, EVE),
        "old token": reply(old, text),
        "token": reply(new, text),
        "password": fresh(EVE, f"SIGNON nova Lortran {password} 2\n{text}\nSIGNOFF"),
    }[credential]


@pytest.fixture(scope="module")
def at_turn_two(module_world):
    module_world.configure("practice = true")
    module_world.start()
    module_world.cli("game new dawn --ruleset emporex")
    module_world.cli("turn run nova --yes")
    module_world.exchange()
    module_world.write(f"{DAMPER}\nABSENCE 2027-05-01 TO 2027-05-02 IN nova")
    module_world.close()
    return module_world


@pytest.mark.parametrize("text", TABLE, ids=lambda text: text.split("\n")[0])
def test_every_command_by_every_credential_by_mail(world, at_turn_two, text):
    found = []
    world.configure("practice = true")
    for credential, expected in zip(CREDENTIALS, TABLE[text], strict=True):
        if expected is None:
            found.append(None)
            continue
        world.become(at_turn_two)
        sent = world.exchange(by(world, credential, text))
        receipt, is_wrong_game = sent.one(LORTRAN, "receipt"), text.startswith(NEED_A_LOBBY)
        is_refused = "error" in receipt["Subject"] and not (is_wrong_game and "has not started" in words_of(receipt))
        found.append(HOLD if "please confirm" in receipt["Subject"].lower() else NO if is_refused else DO)
        assert sent.to(EVE) == []
        if found[-1] != DO:
            assert (len(sent), world.orders()) == (1, [DAMPER])
    assert tuple(found) == TABLE[text]


def test_the_table_leaves_no_command_out():
    elsewhere = {"CONFIRM", "WEB", "STRIKE", "TAKEOVER"}
    theirs = {verb for verb, syntax in COMMANDS.items() if syntax.who in ("player", "anyone")} - elsewhere
    assert [verb for verb in theirs if not any(text.startswith(verb) for text in TABLE)] == []


def test_the_reference_shows_the_table_that_the_code_uses():
    section = (DOCS / "reference.md").read_text().partition("## Who is writing")[2]
    shown = re.findall(r"(?m)^\|[^|]+\|((?: (?:yes|held|no) \|){5})$", section)
    words = {Verdict.DO: "yes", Verdict.HOLD: "held", Verdict.REFUSE: "no"}
    assert [row.replace("|", "").split() for row in shown] == [
        [words[verdict(t, need)] for t in Trust] for need in Need
    ]


def confirming(world, mail, *addresses):
    """Those addresses answer CONFIRM whenever they are asked to. Gives all that was sent."""
    sent = fresh_mail = world.exchange(mail)
    while asked := [m for address in addresses for m in fresh_mail.to(address) if "word CONFIRM" in words_of(m)]:
        fresh_mail = world.exchange(*(reply(one, "CONFIRM") for one in asked))
        sent = type(sent)(sent + fresh_mail)
    return sent


def signed_on(world, text, sender=EVE):
    return fresh(sender, f"SIGNON nova Lortran {password_in(world.all.to(LORTRAN, 'welcome')[0])}\n{text}")


def test_a_reminder_shows_all_that_its_confirm_would_do(nova):
    nova.exchange(fresh(LORTRAN, f"{BUILD}\nDRAW\nSET PASSWORD forgers-word1\nPRESS TO Gurati\nWar!\nENDPRESS"))
    reminder = nova.wait(hours=40).one(LORTRAN, "reminder")
    assert all(f"held: {line}" in words_of(reminder) for line in (BUILD, "DRAW", "PRESS TO Gurati", "War!"))
    assert re.search(r"request R\d+", words_of(reminder))
    nova.exchange(reply(reminder, "CONFIRM"), fresh(EVE, f"SIGNON nova Lortran forgers-word1\n{DAMPER}"))
    assert nova.orders() == [BUILD]


def test_a_forwarded_request_cannot_be_confirmed_by_its_reader(nova):
    question = nova.exchange(fresh(LORTRAN, f"{BUILD}\nRESIGN")).one(LORTRAN)
    assert nova.exchange(reply(question, "CONFIRM", EVE)).to(EVE) == []
    assert (nova.orders(), nova.seat()["address"]) == ([], LORTRAN)


def test_a_seats_password_moves_that_seat_and_nothing_of_its_persons(nova):
    nova.start(name="dawn", players={"Lortran": LORTRAN, "Gurati": GURATI})
    sent = confirming(nova, signed_on(nova, f"SET ADDRESS {EVE}"), EVE)
    assert any("new address" in mail["Subject"] for mail in sent.to(LORTRAN, "notice"))
    assert (nova.seat()["address"], nova.seat(name="dawn")["address"]) == (EVE, LORTRAN)
    (eve,) = nova.json(f"player show {EVE}")
    assert (eve["addresses"], [seat["game"] for seat in eve["seats"]]) == ([EVE], ["nova"])
    nova.exchange(reply(nova.latest(), BUILD, EVE))
    assert nova.orders(name="dawn") == []


@pytest.mark.parametrize("withdraw", [f"player sign-out {LORTRAN}", "seat password nova Lortran"])
def test_a_reply_token_can_be_withdrawn_and_its_owner_still_loses_no_order(nova, withdraw):
    nova.cli(withdraw)
    assert nova.exchange().to(LORTRAN)
    sent = nova.exchange(reply(nova.latest(), f"{BUILD}\nPRESS TO Gurati\nWar!\nENDPRESS"))
    assert (nova.orders(), sent.to(GURATI)) == ([], [])
    nova.exchange(reply(sent.one(LORTRAN), "CONFIRM"))
    assert nova.orders() == [BUILD]


def test_each_change_of_credential_is_told_to_the_address_that_had_it(nova):
    assert "password" in nova.exchange(signed_on(nova, "SET PASSWORD chosen-word1")).one(LORTRAN, "notice")["Subject"]
    sent = confirming(nova, reply(nova.latest(kind="notice"), f"SET ALIAS {NEW}"), LORTRAN, NEW)
    assert NEW in words_of(sent.one(LORTRAN, "notice"))


def test_a_bounce_counts_only_for_a_mail_of_ours_and_names_no_address(nova):
    for token, marked in (("", False), (nova.latest()["Message-ID"], True)):
        bounce = fresh(EVE, f"550 5.1.6 User has moved; please use {EVE}\n{token}", "Undeliverable")
        bounce["X-Failed-Recipients"] = LORTRAN
        sent = nova.exchange(bounce)
        assert (bool(nova.seat()["bounce"]), len(sent.to(GM))) == (marked, marked)
    assert EVE not in words_of(sent.one(GM))


def test_a_forward_to_the_gms_own_address_is_not_read(nova):
    forward = reply(nova.latest(), f"Would this be legal?\n{BUILD}")
    forward.replace_header("To", GM)
    assert (nova.exchange(forward), nova.orders()) == ([], [])


@pytest.mark.parametrize(
    "line",
    [
        "PRESS TO Kadesh, let us attack",
        "Press to Kadesh - let us attack",
        "press to: kadesh. let us attack",
        "**PRESS**, Kadesh",
        "PRESS-TO-Kadesh; now",
        "; PRESS TO House Kadesh?",
        "To Kadesh: let us attack",
        f"1. ok: {DAMPER}",
        "please build a damper field at Lortran",
        BUILD,
    ],
)
def test_press_never_carries_a_message_for_another_or_a_filed_order(nova, line):
    nova.write(DAMPER)
    sent = nova.exchange(reply(nova.latest(), f"ADD\n{BUILD}\nPRESS TO Gurati\n{line}\nENDPRESS"))
    assert (sent.to(GURATI), "error" in sent.one(LORTRAN)["Subject"]) == ([], True)


@pytest.mark.parametrize(
    "line", ["Press Kadesh hard and he will fold.", "To Kadesh we owe nothing.", "I wrote to Kadesh."]
)
def test_press_that_only_mentions_another_seat_goes(nova, line):
    assert line in words_of(nova.exchange(reply(nova.latest(), f"PRESS TO Gurati\n{line}\nENDPRESS")).one(GURATI))


def test_mail_with_no_credential_gets_a_fifth_of_the_allowance_and_cannot_stop_the_players(nova, smtp):
    nova.configure(f'[web]\nurl = "http://localhost"\n{smtp.settings()}per_day = 100')
    strangers = [fresh(f"stranger{n}@example.net", "STOP") for n in range(20)]
    forged = [fresh(address, "REPORT") for address in (GURATI, KADESH) for _ in range(5)]
    nova.exchange(*strangers, *forged, fresh(NITRIX, BUILD))
    assert json.loads(nova.run("status --json").out)["mail"] | {"sent": 0} == {
        "sent": 0,
        "per_day": 100,
        "unasked": 16,
        "unasked_per_day": 20,
    }
    before = len(smtp.raw)
    nova.exchange(fresh(LORTRAN, "WEB"), fresh(GM, "WEB"), reply(nova.latest(), BUILD))
    assert sum(b"X-PBEM-Kind: signin" in raw for raw in smtp.raw[before:]) == 2
    assert (len(smtp.raw) - before, nova.seat("Nitrix")["held"]) == (3, 1)


def test_reports_go_first_when_the_allowance_runs_short_and_the_rest_goes_the_next_day(nova, smtp):
    nova.configure(f"{smtp.settings()}per_day = 16")
    for _ in range(3):
        nova.cli("game announce nova Hello")
    nova.cli("turn run nova --yes")
    nova.exchange()
    kinds = [re.search(rb"X-PBEM-Kind: (\w+)", raw)[1] for raw in smtp.raw]
    assert (kinds[:4], len(kinds) <= 8) == ([b"report"] * 4, True)
    nova.now += timedelta(days=1, minutes=1)
    nova.exchange()
    assert sum(b"X-PBEM-Kind: press" in raw for raw in smtp.raw) == 12
