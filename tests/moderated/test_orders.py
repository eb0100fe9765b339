"""Orders that are kept as written."""

import json

import pytest

from tests.inbound.test_trust import confirming
from tests.support.moderated import ARMY, NAVY, close, exported, with_files
from tests.support.world import GM, attachment, fresh, html_of, password_in, reply, text_of, words_of

ORDERS = """#atlantis 3 "word"

unit 12
    ; a comment, and then a line that the host has a command for
\tWAIT
  PASS
HELP me, João 你好 <b>
/usr/bin is no command
#end"""
BYTES = bytes(range(256)) + b"\r\n\n\r"


def on_file(world):
    close(world)
    return exported(world) / "orders"


def test_orders_reach_the_folder_as_they_were_written(coup):
    receipt = coup.write(ORDERS, ARMY)
    assert "orders in" in receipt["Subject"]
    assert "    ; a comment" in text_of(receipt)
    assert "&lt;b&gt;" in html_of(receipt)
    orders = on_file(coup)
    assert [path.name for path in orders.iterdir()] == ["Army.txt"]
    assert (orders / "Army.txt").read_text() == ORDERS + "\n"
    assert json.loads((orders.parent / "turn.json").read_text())["silent"] == ["Navy", "Austria-Hungary"]


def test_under_a_password_the_games_own_end_line_is_kept(coup):
    password = password_in(coup.latest(ARMY, "welcome"))
    coup.exchange(fresh("work@example.net", f"SIGNON coup Army {password}\n{ORDERS}\nSIGNOFF\nBest wishes"))
    assert (on_file(coup) / "Army.txt").read_text() == ORDERS + "\n"


def test_orders_that_had_to_be_confirmed_keep_their_layout_and_files(coup):
    confirming(coup, with_files(fresh(ARMY, ORDERS), {"plan.bin": BYTES}), ARMY)
    orders = on_file(coup)
    assert ((orders / "Army.txt").read_text(), (orders / "Army/plan.bin").read_bytes()) == (ORDERS + "\n", BYTES)


def test_attachments_are_kept_byte_for_byte_under_safe_names(coup):
    mail = with_files(reply(coup.latest(ARMY), ""), {"../../x.bin": BYTES, "X.bin": b"2", "-rf *": b"3"})
    mail.add_attachment("caf\xe9\r\n".encode("latin-1"), "text", "plain", filename="orders.txt")
    assert "orders.txt, of 6 bytes" in words_of(coup.exchange(mail).one(ARMY))
    kept = {path.name: path.read_bytes() for path in (on_file(coup) / "Army").iterdir()}
    assert kept == {"x.bin": BYTES, "X-2.bin": b"2", "rf": b"3", "orders.txt": b"caf\xe9\r\n"}
    assert attachment(coup.latest(GM, "alert"), "Army-x.bin") == BYTES


@pytest.mark.parametrize(
    ("later", "text", "has_file"),
    [("second", "second\n", False), ("/add\nsecond", "first\nsecond\n", True), ("/status", "first\n", True)],
)
def test_a_later_mail_replaces_the_orders_unless_it_says_otherwise(coup, later, text, has_file):
    coup.exchange(with_files(reply(coup.latest(ARMY), "first"), {"a.bin": BYTES}))
    coup.write(later, ARMY)
    orders = on_file(coup)
    assert ((orders / "Army.txt").read_text(), (orders / "Army/a.bin").exists()) == (text, has_file)


def test_the_receipt_shows_what_was_cut(coup):
    receipt = words_of(coup.write("Hold the bridge\n-- \nand then the tower", ARMY))
    assert "and then the tower" in receipt.partition("quote or a signature")[2]
    assert (on_file(coup) / "Army.txt").read_text() == "Hold the bridge\n"


def test_press_is_sent_and_is_no_part_of_the_orders(coup):
    sent = coup.exchange(reply(coup.latest(ARMY), "March\n/press to Navy\nJoin me\n/endpress\nDig in"))
    assert "Join me" in text_of(sent.one(NAVY))
    assert (on_file(coup) / "Army.txt").read_text() == "March\nDig in\n"


def test_a_real_engines_orders_may_be_far_longer_than_a_sheet_of_ours(coup):
    long = "".join(f"unit {number}\n  work\n" for number in range(8000))
    coup.write(long, ARMY)
    assert (on_file(coup) / "Army.txt").read_text() == long
    assert attachment(coup.latest(GM, "alert"), "Army.txt").decode() == long.rstrip()


def test_orders_that_come_after_the_close_change_nothing(coup):
    coup.write("in time", ARMY)
    close(coup)
    assert "CONFIRM" in words_of(coup.write("too late", ARMY)).upper()
    assert (exported(coup) / "orders/Army.txt").read_text() == "in time\n"
