"""The JSON routes, and the pages with no JavaScript."""

import json
import re
from html import unescape

import pytest
from selectolax.lexbor import LexborHTMLParser

from pbem.hosting.hosted_game import HostedGame
from tests.support.web import Client
from tests.support.world import BUILD, DAMPER, GM, GURATI, LORTRAN, password_in, reply, words_of

API = "/api/games/nova/seats/Lortran"
TABLE = "/play/nova/Lortran"
HOSTILE = "<script>alert(1)</script><img src=x onerror=alert(2)>"


def box(page):
    return LexborHTMLParser(page.text).css_first("textarea[name=text]").text()


def fields(page, **more):
    hidden = LexborHTMLParser(page.text).css("#sheet input[type=hidden]")
    return {node.attributes["name"]: node.attributes["value"] for node in hidden} | more


def shown(page, name):
    return "hidden" not in LexborHTMLParser(page.text).css_first(f"#{name}").attributes


def test_a_program_plays_a_turn_with_its_password(web):
    client = Client(web.url)
    client.auth = ("Lortran", password_in(web.start().one(LORTRAN, "welcome")))
    del client.headers["Origin"]
    assert client.get(f"{API}/report").json() == web.json("report show nova Lortran")

    text = f"{BUILD}\nBUILD 1 Gizmo AT Lortran"
    (web.folder / "orders.txt").write_text(text)
    checked = client.post(f"{API}/check", json={"text": text}).json()
    assert checked == web.json(f"orders check nova Lortran {web.folder / 'orders.txt'}")
    assert (client.get(f"{API}/sheet").json()["filed"], web.exchange()) == (False, [])

    assert client.put(f"{API}/sheet", json={"turn": 2, "text": text}).status_code == 409
    assert client.put(f"{API}/sheet", json={"turn": 1, "text": text}).json() == checked | {"filed": True}
    assert client.get(f"{API}/sheet").json()["orders"] == web.orders() == [BUILD]
    assert "1 order in, 1 error" in web.exchange().one(LORTRAN, "receipt")["Subject"]
    assert client.put(f"{API}/sheet", json={"turn": 1, "version": 0, "text": DAMPER}).status_code == 409

    web.to_deadline()
    assert [client.get(f"{API}/report{query}").json()["turn"] for query in ("", "?turn=0")] == [1, 0]
    assert client.get(f"{API}/report?turn=9").status_code == 404
    assert client.get("/api/games/nova/seats/Gurati/report").status_code == 403
    for body in (
        b"",
        b"[]",
        b'{"text": 3}',
        b'{"text": "\xff"}',
        b'{"x":' + b"[" * 100_000,
        json.dumps({"text": "\n" * 6000 + "x"}),
    ):
        refusal = client.post(f"{API}/check", data=body)
        assert (refusal.status_code, list(refusal.json())) == (422, ["error"])


def test_typed_orders_are_checked_and_filed_and_a_report_is_read(web):
    web.start()
    client = web.signed_in(LORTRAN)
    assert "Your orders are not in yet" in client.get("/play/").text
    checked = client.post(TABLE, data=fields(client.get(TABLE), action="check", text=f"{BUILD}\r\nBUILD {HOSTILE}"))
    assert "1. ok" in checked.text and "error:" in checked.text and HOSTILE not in checked.text
    assert web.orders() == []
    filed = client.post(TABLE, data=fields(checked, action="file", text="build one house troop at lortran"))
    assert box(filed) == BUILD and web.orders() == [BUILD]
    assert "Your orders are in" in client.get("/play/").text
    web.to_deadline()
    assert BUILD in client.get(f"{TABLE}/reports").text


def test_a_past_report_has_the_map_as_it_was_with_the_seats_own_moves(web):
    web.start()
    web.write("MOVE ALL FROM Lortran TO Mox")
    web.to_deadline()
    web.to_deadline()
    client = web.signed_in(LORTRAN)
    numbers = sorted(map(int, set(re.findall(r'number=(\d+)"', client.get(f"{TABLE}/reports").text))))
    pages = [client.get(f"{TABLE}/reports", params={"number": number}).text for number in numbers]
    maps = [client.get(re.search(r'class="board" src="(.+?\.svg)"', page)[1]).text for page in pages]
    assert [">move</text>" in drawn for drawn in maps] == [False, True, False]


def test_nothing_is_lost_when_a_mail_or_the_turn_comes_first(web):
    web.start()
    client = web.signed_in(LORTRAN)
    page = client.get(TABLE)
    web.write(BUILD)
    refused = client.post(TABLE, data=fields(page, text=DAMPER))
    assert (refused.status_code, box(refused), shown(refused, "overtaken"), web.orders()) == (
        409,
        DAMPER,
        True,
        [BUILD],
    )
    page = client.post(TABLE, data=fields(refused, text=DAMPER))
    assert web.orders() == [DAMPER]
    web.to_deadline()
    refused = client.post(TABLE, data=fields(page, text=BUILD))
    assert (refused.status_code, box(refused), shown(refused, "late"), web.orders()) == (409, BUILD, True, [])


def test_a_held_turn_stays_secret(web):
    web.start("--hold-reports")
    web.to_deadline()
    client, gm = web.signed_in(LORTRAN), web.signed_in(GM)
    assert "<svg" not in client.get(TABLE).text
    assert client.get(f"{API}/report").json()["turn"] == 0
    for panel in ("outlook", "odds", "answer", "trial"):
        assert client.post(f"{TABLE}/{panel}", data={"roll": 1, "question": "ODDS AT Lortran"}).status_code == 409
    gm.post("/gm/nova/release", data={"sure": "yes"})
    assert "<svg" in client.get(TABLE).text


def test_filing_takes_a_seat_back_from_the_bot(web):
    web.start()
    for _ in range(2):
        web.to_deadline()
    assert web.seat()["caretaker"]
    web.signed_in(LORTRAN).put(f"{API}/sheet", json={"turn": 3, "text": ""})
    assert (web.seat()["caretaker"], web.seat()["orders_in"]) == (False, True)


@pytest.mark.parametrize("rivals", ["pass", "bot"])
def test_games_that_differ_in_a_rivals_secrets_give_the_same_answers(web, rivals):
    seats = f"--player Lortran={LORTRAN} --player Gurati={GURATI}"
    for name in ("one", "two"):
        web.cli(f"game new {name} --ruleset emporex {seats} --seed same --start")
    position = web.json("game edit two")
    gurati = position["houses"]["Gurati"]
    web.cli(f"game edit two --set houses.Gurati.treasury={gurati['treasury'] + 50} --yes")
    (web.folder / "theirs.txt").write_text("BUILD 2 House Troops AT Gurati")
    web.cli(f"orders submit two Gurati {web.folder / 'theirs.txt'}")
    with web.service.write() as work:  # and other dice to come
        HostedGame.named(work, "two").game.seed = "ab" * 32
    web.exchange()
    client, asked = (
        web.signed_in(LORTRAN),
        {"text": BUILD, "roll": 7, "plays-Gurati": rivals, "question": "ROUTE Lortran TO Gurati"},
    )
    for panel in ("trial", "outlook", "odds", "answer"):
        one, two = (client.post(f"/play/{name}/Lortran/{panel}", data=asked) for name in ("one", "two"))
        assert (one.status_code, one.text) == (200, two.text), panel
    trials = [client.post("/play/one/Lortran/trial", data=asked | {"roll": roll}).json()["html"] for roll in (7, 8)]
    assert trials[0] != trials[1] and BUILD in trials[0]
    assert web.show("one")["turn"] == 1 and web.orders(name="one") == []


def test_press_is_shared_with_the_mail_and_stays_text(web):
    web.start()
    client = web.signed_in(LORTRAN)
    client.post(f"{TABLE}/press?to=Gurati", data={"text": f"Peace? {HOSTILE}"})
    got = web.exchange().one(GURATI, "press")
    assert "Peace?" in words_of(got)
    web.exchange(reply(got, "Gladly."))
    page = client.get(f"{TABLE}/press?to=Gurati").text
    assert page.index("Peace?") < page.index("Gladly.") and HOSTILE not in page and HOSTILE in unescape(page)
    assert "Peace?" not in client.get(f"{TABLE}/press?to=Kadesh").text
    web.cli("seat replace nova Lortran new@example.com --yes")
    web.exchange()
    assert "Gladly." not in web.signed_in("new@example.com").get(f"{TABLE}/press?to=Gurati").text


def test_a_role_player_reads_the_story_with_their_own_secrets_and_posts(web):
    cast = {"Narrator": GM, "Ann": LORTRAN, "Bo": GURATI}
    web.start(name="saga", players=cast, ruleset="fading-suns")
    ann, bo, narrator = (web.signed_in(address) for address in (LORTRAN, GURATI, GM))
    narrator.post("/play/saga/Narrator/post", data={"text": "The gate opens.\n/whisper Ann\nBo is lying."})
    refused = ann.post("/play/saga/Ann/post", data={"text": "I step in.\n/roll nonsense"})
    assert (refused.status_code, box(refused)) == (422, "I step in.\n/roll nonsense")
    ann.post("/play/saga/Ann/post", data={"text": f"I step in. {HOSTILE}"})
    assert "I step in." in words_of(web.exchange().to(GURATI)[-1])
    hers, his, public = ann.get("/play/saga/Ann").text, bo.get("/play/saga/Bo").text, bo.get("/saga/").text
    assert all(page.count("The gate opens.") == 1 and "I step in." in page for page in (hers, his, public))
    assert ["Bo is lying." in page for page in (hers, his, public)] == [True, False, False]
    assert HOSTILE not in his
    assert ["Strike post 2" in page for page in (hers, his)] == [True, False]
    assert bo.post("/play/saga/Bo/strike/2", data={"sure": 1}).status_code == 422
    assert "for good?" in ann.post("/play/saga/Ann/strike/2").text
    assert "I step in." in bo.get("/play/saga/Bo").text
    ann.post("/play/saga/Ann/strike/2", data={"sure": 1})
    assert "I step in." not in bo.get("/play/saga/Bo").text
    assert "45%" in bo.post("/play/saga/Bo/ask", data={"question": "/odds 9"}).text


def test_a_sheet_typed_before_a_sign_out_is_given_back(web):
    web.start()
    page = Client(web.url).post("/play/nova/Lortran", data={"text": BUILD + HOSTILE, "turn": 1, "version": 0})
    assert (page.status_code, BUILD in page.text, HOSTILE in page.text) == (401, True, False)


def test_the_desk_shows_no_secret_and_says_what_is_wrong(web):
    web.start()
    web.write(BUILD)
    gm = web.signed_in(GM)
    pages = gm.get("/gm/").text + gm.get("/gm/nova").text
    assert "Owing orders: Gurati, Kadesh, Nitrix" in pages and BUILD not in pages and LORTRAN not in pages
    before = web.show()
    for verb, form in [
        ("extend", {"by": "soon"}),
        ("resume", {}),
        ("run", {"turn": 7, "sure": 1}),
        ("replace", {"seat": "Xan"}),
    ]:
        assert gm.post(f"/gm/nova/{verb}", data=form).status_code == 422, verb
    assert "with no orders from Gurati" in gm.post("/gm/nova/run", data={"turn": 1}).text
    assert web.show() == before


def test_press_is_marked_until_it_is_answered(web):
    web.start()
    client = web.signed_in(GURATI)
    web.write("PRESS TO Gurati\nPeace?\nENDPRESS")
    assert all("A message is waiting" in client.get(page).text for page in ("/play/", "/play/nova/Gurati"))
    client.post("/play/nova/Gurati/press?to=Lortran", data={"text": "Gladly."})
    assert "A message is waiting" not in client.get("/play/").text
