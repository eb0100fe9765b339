"""A player's box and upload on the web."""

from contextlib import closing

import pytest

from pbem.web.server import serving
from tests.moderated.test_programs import configure, start
from tests.support.forms import visit
from tests.support.moderated import ARMY, NAVY, SEATS, close, exported, gm_writes, picture
from tests.support.web import WebWorld, wait_for_port

TABLE = "/play/coup/Army"
ORDERS = "#atlantis 3\n  march north ; quietly\n\nWAIT\n#end"
BYTES = bytes(range(256))


@pytest.fixture
def table(web):
    web.start("--schedule 'every 2d'", "coup", SEATS, "moderated")
    result = "/all\nHe has **fled**.\n![The square](square.png)\n/to Army\nYou hold the armoury.\n/attach arms.html"
    gm_writes(web, f"{result}\n/release", {"square.png": picture(), "arms.html": b"<script>"})
    return visit(web, TABLE, ARMY)


def test_the_result_is_shown_with_its_files_to_its_reader_alone(web, table):
    assert "He has fled." in table.text and "You hold the armoury." in table.text and "eply" not in table.text
    assert table.client.get(table.html.css_first("#result img").attributes["src"]).content == picture()
    address = table.html.css_first("#result a[download]").attributes["href"]
    file = table.client.get(address)
    assert (file.content, file.headers["Content-Type"]) == (b"<script>", "application/octet-stream")
    navy = visit(web, "/play/coup/Navy", NAVY)
    assert "armoury" not in navy.text
    assert [navy.client.get(it).status_code for it in (address, address.replace("Army", "Navy"))] == [404, 404]


def test_orders_and_files_are_kept_as_written_until_they_are_taken_off(web, table):
    page = table.press("File orders", text=ORDERS, files={"../plan.bin": BYTES, "old.txt": b"old"})
    assert (page.value("text"), "Filed." in page.text) == (ORDERS, True)
    assert page.client.get(page.html.css_first("#write a[download]").attributes["href"]).content == BYTES
    page = page.press("File orders", {"keep-old.txt": None}, files={"new.txt": b"new"})
    assert len(web.exchange().to(ARMY, "receipt")) == 2
    close(web)
    orders = exported(web) / "orders"
    assert (orders / "Army.txt").read_text().rstrip("\n") == ORDERS
    assert {file.name: file.read_bytes() for file in (orders / "Army").iterdir()} == {
        "plan.bin": BYTES,
        "new.txt": b"new",
    }
    late = page.press("File orders", text="retreat")
    assert (late.status, "retreat" in late.said) == (409, True)


def test_nothing_is_filed_by_a_slip(web, table):
    refused = table.press("File orders", text="march\n/resign")
    assert (refused.status, refused.value("text")) == (422, "march\n/resign")
    asked = table.press("File orders")
    assert not web.seat("Army", "coup")["orders_in"]
    assert "Filed: you pass." in asked.agree().text
    overtaken = table.press("File orders", text="march")
    assert (overtaken.status, web.orders("Army", "coup")) == (409, [])
    overtaken.press("File orders")
    assert web.orders("Army", "coup") == ["march"]


def test_the_programs_check_is_shown_once_it_has_run(tmp_path):
    with closing(WebWorld(tmp_path)) as web:
        configure(web, f'check = {{check}}\n[web]\nlisten = "127.0.0.1:{web.port}"\nurl = "{web.url}"')
        start(web)
        with serving(web.service):
            wait_for_port(web.port)
            page = visit(web, TABLE, ARMY).press("File orders", text="broken")
            assert "The game's check is running." in page.text
            web.exchange()
            page = page.open(TABLE)
    assert "Army has <b> 1 words" in page.text and "Filed, but the check failed." in page.text
