import logging
import re

import pytest

from tests.support.world import BUILD, DAMPER, GM, GURATI, LORTRAN, SERVICE, fresh, password_in, reply, words_of

WORK = "work@example.net"


def sign_on(password, sender=WORK, turn=""):
    return fresh(sender, f"SIGNON nova Lortran {password} {turn}\n{BUILD}\nSIGNOFF\nABANDON Lortran\n")


@pytest.fixture
def password(nova):
    return password_in(nova.latest(kind="welcome"))


@pytest.mark.parametrize("lost", [("In-Reply-To", "References"), ("To", "References"), ("To", "In-Reply-To")])
def test_any_one_carrier_of_the_token_is_enough_in_any_case(nova, lost):
    mail = reply(nova.latest(), BUILD, LORTRAN.upper())
    for name in ("To", "In-Reply-To", "References"):
        value = str(mail[name]).upper()
        del mail[name]
        if name not in lost:
            mail[name] = value
    nova.exchange(mail)
    assert nova.orders() == [BUILD]


def test_a_token_with_one_letter_changed_is_none(nova):
    token = re.search(r"<(\w+)@", nova.latest()["Message-ID"])[1]
    for place in (0, 9, len(token) - 3):
        mail = fresh(LORTRAN, BUILD)
        mail["In-Reply-To"] = f"<{token[:place]}{'b' if token[place] == 'a' else 'a'}{token[place + 1 :]}@example.org>"
        nova.exchange(mail)
    assert nova.orders() == []


def test_a_token_from_another_address_reaches_only_the_owner(nova):
    sent = nova.exchange(reply(nova.latest(), f"{BUILD}\nREPORT", GURATI))
    assert (nova.orders(), nova.orders("Gurati"), sent.to(GURATI)) == ([], [], [])
    nova.exchange(reply(sent.one(LORTRAN, "receipt"), "CONFIRM"))
    assert nova.orders() == [BUILD]


def test_from_alone_is_held_and_a_reply_with_orders_files_those(nova):
    answer = nova.exchange(fresh(LORTRAN, "ABANDON Lortran\nRESIGN")).one(LORTRAN)
    assert nova.orders() == []
    nova.exchange(reply(answer, BUILD))
    assert (nova.orders(), nova.seat()["address"]) == ([BUILD], LORTRAN)


def test_signing_on_works_from_anywhere_and_only_the_owner_hears(nova, password):
    (receipt,) = nova.exchange(sign_on(password.capitalize()))
    assert nova.orders() == [BUILD]
    assert receipt["To"] == LORTRAN
    assert "skipped: ABANDON Lortran" in words_of(receipt)


def test_signing_on_for_another_turn_is_held(nova, password):
    assert "held" in nova.exchange(sign_on(password, turn=2)).one(LORTRAN)["Subject"]
    assert nova.orders() == []


def test_guessing_is_slowed_and_reported_but_the_owner_still_gets_in(nova, password):
    sent = nova.exchange(*(sign_on(f"guess-{n}") for n in range(6)))
    assert "trying passwords" in sent.one(LORTRAN)["Subject"]
    assert sum("too many failed" in words_of(mail) for mail in sent.to(WORK)) == 1
    nova.exchange(*(sign_on(f"guess-{n}", LORTRAN) for n in range(30)), sign_on(password, LORTRAN))
    assert nova.orders() == [BUILD]


def test_a_chosen_password_cannot_be_guessed_from_many_addresses(nova):
    nova.exchange(reply(nova.write("SET PASSWORD Dragon2027"), "CONFIRM"))
    nova.exchange(*(sign_on("Dragon2026", f"{n}@example.net") for n in range(10)), sign_on("Dragon2027"))
    assert nova.orders() == []
    nova.wait(minutes=61)
    nova.exchange(sign_on("Dragon2027"))
    assert nova.orders() == [BUILD]


def test_no_password_or_token_is_stored_logged_or_exported(nova, password, caplog):
    caplog.set_level(logging.DEBUG, "pbem")
    encoded = fresh(WORK, "")
    encoded.set_content(f"#emporex nova Lortran {password}\nSET PASSWORD Secret-Words\n{BUILD}\n#END", cte="base64")
    nova.exchange(
        encoded, reply(nova.latest(kind="welcome"), "Thanks"), fresh(WORK, "x", f"SIGNON nova Lortran {password}")
    )
    nova.exchange(
        reply(
            nova.latest(kind="notice"),
            f"PRESS TO Gurati\nMine was {password}, at {nova.latest()['Reply-To']}\nENDPRESS",
        )
    )
    nova.to_deadline()
    nova.cli(f"game export nova {nova.data}/record.json")
    nova.cli(f"backup {nova.data}/backup")
    shown = "".join(nova.cli(f"mail show {row['id']}") for row in nova.json("mail list"))
    public = shown + caplog.text + nova.cli("game log nova") + words_of(nova.latest(GURATI, "press"))
    public += "".join(path.read_text() for path in [nova.data / "record.json", *nova.data.glob("archive/*/*/*.[thj]*")])
    stored = b"".join(path.read_bytes() for path in [nova.data / "backup", *nova.data.glob("pbem.sqlite*")])
    for secret in (password, "Secret-Words", encoded.get_payload()[:40]):
        assert secret not in public
        assert secret.encode() not in stored
    assert not any(mail["Message-ID"].strip()[1:30] in public for mail in nova.all)
    assert nova.data.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("results", "is_believed"),
    [
        ("mx.example.org 1; spf=pass (dmarc=pass); dmarc=fail header.from=example.com", False),
        ("other.example; dmarc = fail (p=none (nested; dmarc=pass)) header.from=example.com", False),
        ("spf=none (sender IP is 192.0.2.1) smtp.mailfrom=x; dmarc=fail action=none header.from=example.com", False),
        ("mx.example.org; dmarc=pass header.from=evil.example", False),
        ('mx.example.org; spf=pass smtp.mailfrom="a;dmarc=fail"@x; dmarc=pass header.from=example.com', True),
        ("mx.example.org; arc=pass (i=1 (x) ; dmarc=fail ); dmarc=none header.from=example.com", True),
    ],
)
def test_a_failed_dmarc_check_voids_a_token_with_no_setting(nova, password, results, is_believed):
    mail = reply(nova.latest(), BUILD)
    mail["Authentication-Results"] = results
    receipt = nova.exchange(mail).one(LORTRAN)
    assert (nova.orders() == [BUILD], "SIGNON nova Lortran" not in words_of(receipt)) == (is_believed, is_believed)
    mail = reply(receipt, f"SIGNON nova Lortran {password}\n{DAMPER}")
    mail["Authentication-Results"] = results
    nova.exchange(mail)
    assert nova.orders() == [DAMPER]


def test_a_game_can_demand_passwords(world):
    password = password_in(world.start("--passwords-only").one(LORTRAN, "welcome"))
    answer = world.write(BUILD)
    world.exchange(reply(answer, "CONFIRM"))
    assert "takes only mail with your password" in words_of(answer)
    assert world.orders() == []
    world.exchange(sign_on(password))
    assert world.orders() == [BUILD]


def test_plus_addresses_can_be_switched_off(world):
    world.configure("plus_addresses = false")
    assert world.start().one(LORTRAN, "report")["Reply-To"].endswith(f"<{SERVICE}>")
    world.write(BUILD)
    assert world.orders() == [BUILD]


def test_a_replaced_players_credentials_stop_working(nova, password):
    old = nova.latest()
    nova.cli(f"seat replace nova Lortran {WORK} --yes")
    sent = nova.exchange(reply(old, f"{BUILD}\nREPORT"), sign_on(password, LORTRAN))
    assert (nova.orders(), sent.to(LORTRAN, "report")) == ([], [])
    assert "new player" in sent.one(GURATI)["Subject"]
    nova.write(BUILD, WORK)
    assert nova.orders() == [BUILD]


def test_an_address_changes_once_both_have_confirmed(nova):
    sent = nova.exchange(reply(nova.write(f"SET ADDRESS {WORK}"), "CONFIRM"))
    nova.exchange(reply(sent.one(WORK), "CONFIRM", GURATI))
    assert nova.seat()["address"] == LORTRAN
    nova.exchange(reply(sent.one(WORK), "CONFIRM"))
    assert nova.seat()["address"] == WORK


def test_the_gm_steers_by_mail_and_a_player_cannot(nova):
    top = f"SIGNON nova GM {nova.json('seat password nova GM')['password']}\n"
    assert "Only the GM" in words_of(nova.write("PAUSE"))
    assert "paused" in nova.exchange(fresh(WORK, top + "PAUSE")).one(LORTRAN)["Subject"]
    sent = nova.exchange(fresh(WORK, top + "RESUME\nDEADLINE 2027-04-01 09:00\nANNOUNCE\nPlay nicely.\nENDPRESS"))
    assert "| Play nicely." in words_of(sent.one(LORTRAN, "press"))
    assert nova.show()["deadline"] == "2027-04-01T09:00:00+00:00"
    assert "not the open one" in words_of(nova.exchange(fresh(WORK, top + "RUN 2")).one(GM))
    nova.exchange(fresh(WORK, top + "RUN 1"))
    assert nova.show()["turn"] == 2


@pytest.mark.parametrize("slip", ["Yes please", "CONFRIM", "STATUS"])
def test_held_orders_outlast_a_reply_that_does_not_confirm_them(nova, slip):
    held = nova.exchange(fresh(LORTRAN, BUILD)).one(LORTRAN)
    again = nova.exchange(reply(held, slip)).one(LORTRAN)
    assert f"held: {BUILD}" in words_of(again)
    assert nova.orders() == []
    nova.exchange(reply(again, "CONFIRM"))
    assert nova.orders() == [BUILD]


def test_held_orders_join_a_line_that_was_mended_meanwhile(nova):
    held = nova.exchange(fresh(LORTRAN, f"{BUILD}\nbuild 1 dampr field at lortran")).one(LORTRAN)
    again = nova.exchange(reply(held, f"ADD\n{DAMPER}")).one(LORTRAN)
    assert f"held: {BUILD}" in words_of(again)
    nova.exchange(reply(again, "CONFIRM"))
    assert nova.orders() == [DAMPER, BUILD]


def test_a_former_address_is_told_that_its_orders_were_not_filed(nova):
    report = nova.latest()
    nova.cli(f"seat address nova Lortran {WORK}")
    nova.exchange()
    answer = nova.exchange(reply(report, BUILD)).one(LORTRAN)
    assert "no longer holds that seat" in words_of(answer)
    assert WORK not in str(answer)
    assert nova.orders() == []
    assert nova.exchange(reply(answer, "Thanks")) == []
