"""A board game's table with no JavaScript, and the JSON routes."""

import gzip
import json
import re
from pathlib import Path

import pytest

from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.people import web_sessions
from tests.support.forms import Page, visit, words
from tests.support.web import FOR_MAIL, Client
from tests.support.world import BUILD, DAMPER, GURATI, LORTRAN, password_in

STORED = Path(__file__).parents[1] / "store/stored"
API = "/api/games/nova/seats/Lortran"
TABLE = "/play/nova/Lortran"
HOSTILE = "<script>alert(1)</script><img src=x onerror=alert(2)>"
TOO_MANY, MISSPELT = "BUILD 90 House Troops AT Lortran", "BUILD 1 House Troops AT Lortan"


def shown(page, selector):
    return " ".join(map(words, page.html.css(selector)))


def kinds(page):
    return [entry.attributes["data-kind"] for entry in page.html.css("#entries > li")]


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
    page = visit(web, TABLE, LORTRAN).press("Check", text=f"build one house troop at lortran\r\nBUILD {HOSTILE}")
    assert (kinds(page), web.orders()) == (["ok", "error"], [])
    assert HOSTILE in shown(page, "#entries") and not page.html.css("main img")
    assert shown(page, "#state .told") == "Not filed yet: 1 order, 1 error"
    page = page.press("Add", text=BUILD, line=DAMPER).press("File orders")
    assert web.orders() == [BUILD, DAMPER] == page.value("text").split("\n")
    assert shown(page, "#state .told").startswith("Filed: 2 orders You can change")
    assert len(web.exchange().to(LORTRAN, "receipt")) == 1
    web.to_deadline()
    assert BUILD in page.open(f"{TABLE}/reports").text


def test_the_bar_counts_what_is_wrong_and_says_that_it_holds_the_turn(web):
    web.start("--early 1h --bot Gurati", players={"Lortran": LORTRAN})
    page = visit(web, TABLE, LORTRAN).press("File orders", text=f"{BUILD}\n{TOO_MANY}\n{MISSPELT}\nBUILD 1 Gizmo")
    assert kinds(page) == ["ok", "fails", "guess", "error"]
    assert shown(page, "#state .told").startswith("Filed: 2 orders, 1 will fail, 1 error, 1 guess This holds up an")
    assert not page.html.css("#filing.good")
    assert "the turn runs on" in shown(page.press("Let it run"), "#state")


def test_an_empty_sheet_passes_only_after_a_yes(web):
    web.start()
    asked = visit(web, TABLE, LORTRAN).press("File orders")
    assert ("Pass this turn?" in asked.said, web.seat()["orders_in"]) == (True, False)
    assert shown(asked.agree(), "#state .told").startswith("Filed: you pass")
    assert (web.seat()["orders_in"], web.orders()) == (True, [])


def test_a_second_tap_after_the_turn_has_run_carries_nothing_over(web):
    web.start("--early 0s --bot Gurati", players={"Lortran": LORTRAN})
    page = visit(web, TABLE, LORTRAN)
    page.press("File orders", text=BUILD)
    web.exchange()
    again = page.press("File orders", text=BUILD)
    assert (web.show()["turn"], web.orders(), again.value("text"), shown(again, "#messages")) == (2, [], "", "")


def test_nothing_is_lost_when_a_mail_or_the_turn_comes_first(web):
    web.start()
    page = visit(web, TABLE, LORTRAN)
    web.write(BUILD)
    page = page.press("File orders", text=DAMPER)
    assert (page.status, page.value("text"), web.orders()) == (409, DAMPER, [BUILD])
    assert shown(page, "#overtaken pre") == BUILD
    page = page.press("File orders")
    assert web.orders() == [DAMPER]
    web.to_deadline()
    page = page.press("File orders", text=BUILD)
    assert (page.status, shown(page, "#late pre"), page.value("text"), web.orders()) == (409, BUILD, "", [])


def test_a_sheet_past_the_limit_is_refused_and_given_back(web):
    web.start()
    text = "\n".join([BUILD] * 501)
    page = visit(web, TABLE, LORTRAN).press("File orders", text=text)
    assert (page.status, "500 orders" in page.said, page.value("text"), web.orders()) == (422, True, text, [])


def test_a_sheet_for_a_later_turn_is_shown_and_can_be_withdrawn(web):
    web.start()
    page = visit(web, TABLE, LORTRAN).press("File orders", text=f"{BUILD}\nFOR TURN 2\n{DAMPER}")
    assert (web.orders(), web.seat()["later_turns"], shown(page, ".later pre")) == ([BUILD], [2], DAMPER)
    page.press("Withdraw")
    assert (web.orders(), web.seat()["later_turns"]) == ([BUILD], [])


def test_a_past_report_has_the_map_as_it_was_with_the_seats_own_moves(web):
    web.start()
    web.write("MOVE ALL FROM Lortran TO Mox")
    web.to_deadline()
    web.to_deadline()
    pages = [visit(web, f"{TABLE}/reports", LORTRAN)]
    pages += [pages[-1].follow("← Earlier")]
    pages += [pages[-1].follow("← Earlier")]
    maps = [page.client.get(page.html.css_first(".map img").attributes["src"]).text for page in pages]
    assert [">move</text>" in drawn for drawn in maps] == [False, True, False]


def test_a_held_turn_stays_secret(web):
    web.start("--hold-reports")
    web.to_deadline()
    page = visit(web, TABLE, LORTRAN)
    assert not page.html.css("#board, #last-turn, #position, #goal, .purse")
    assert page.client.get(f"{API}/report").json()["turn"] == 0
    for panel in ("preview", "odds", "answer", "trial"):
        assert page.client.post(f"{TABLE}/{panel}", data={"question": "ODDS AT Lortran"}).status_code == 409
    web.cli("turn release nova")
    assert page.open(TABLE).html.css("#board")


def test_filing_takes_a_seat_back_from_the_bot(web):
    web.start()
    for _ in range(2):
        web.to_deadline()
    assert web.seat()["caretaker"]
    web.signed_in(LORTRAN).put(f"{API}/sheet", json={"turn": 3, "text": ""})
    assert (web.seat()["caretaker"], web.seat()["orders_in"]) == (False, True)


def test_a_trial_says_that_a_rivals_order_could_not_be_played(web):
    web.start()
    theirs = {"plays-Gurati": "mine", "orders-Gurati": "BUILD 90 House Troops AT Gurati", "roll": ""}
    page = visit(web, TABLE, LORTRAN).press("Play the trial", theirs, text=BUILD)
    assert "could not be played" in shown(page, "#trial > .notice")
    assert "Will fail" in shown(page, "#trial > .entries")
    assert (page.value("orders-Gurati"), web.orders(), web.exchange()) == (theirs["orders-Gurati"], [], [])


def test_a_pickers_button_is_the_main_one_only_if_nothing_is_against_its_order(web):
    web.start()
    client = web.signed_in(LORTRAN)
    previews = [
        client.post(f"{TABLE}/preview", data={"text": f"{BUILD}\n{order}", "at": 2}) for order in (DAMPER, TOO_MANY)
    ]
    assert [re.search(r'data-button="(\w+)"', preview.text)[1] for preview in previews] == ["main", "danger"]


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
    page = visit(web, "/play/one/Lortran", LORTRAN)
    asked = {"text": BUILD, "roll": 7, "plays-Gurati": rivals, "question": "ROUTE Lortran TO Gurati"}
    for panel in ("trial", "preview", "odds", "answer", "advice"):
        one, two = (page.client.post(f"/play/{name}/Lortran/{panel}", data=asked) for name in ("one", "two"))
        assert (one.status_code, one.text) == (200, two.text.replace("/play/two/", "/play/one/")), panel
    one, two = (page.open(f"/play/{name}/Lortran").press("Check", text=BUILD).text for name in ("one", "two"))
    assert one == two.replace("/play/two/", "/play/one/").replace("Table · two", "Table · one")
    trials = [page.client.post("/play/one/Lortran/trial", data=asked | {"roll": roll}).text for roll in (7, 8)]
    assert trials[0] != trials[1] and BUILD in re.sub("<.*?>", "", trials[0])
    assert web.show("one")["turn"] == 1 and web.orders(name="one") == []


@pytest.mark.parametrize(
    ("ruleset", "seat", "bots"),
    [("emporex", "Lortran", "--bot Gurati"), ("dark-sun", "Kalak", "--bot Hamanu"), ("emperor-wars", "Hazat", "")],
)
def test_a_game_is_told_from_its_events_to_its_end_with_no_help_for_mail(web, ruleset, seat, bots):
    web.start(f"{bots} --option turn_limit=5", players={seat: LORTRAN}, ruleset=ruleset)
    path, page = f"/play/nova/{seat}", visit(web, f"/play/nova/{seat}/rules", LORTRAN)
    texts, accounts = [page.text], 0
    while True:
        table, report = page.open(path), page.open(f"{path}/reports")
        assert "Seal of this turn: <code>" in report.html.html  # and not the stored mail's body
        texts += [table.text, report.text]
        accounts += len(table.html.css(".account"))
        if table.html.css("#ending"):
            break
        offered = json.loads(table.html.css_first("#choices").text())
        text = "\n".join(choice["text"] for choice in offered if choice["suggested"]) or "PASS"
        texts += [table.press("File orders", text=text).text] if offered else []
        web.to_deadline()
    assert accounts > 0
    assert sorted({found[0] for text in texts for found in FOR_MAIL.finditer(text)}) == []


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_the_games_of_a_release_open_at_the_table(web, release):
    (web.folder / "backup").write_bytes(gzip.decompress((STORED / release / "backup.sqlite.gz").read_bytes()))
    web.cli(f"restore {web.folder}/backup --yes")
    for game in web.json("game list"):
        seat = next(seat for seat in web.show(game["name"])["seats"] if seat["address"])
        with web.service.write() as work:
            link, client = web_sessions.new_link(work, seat["address"]), Client(web.url)
        page = Page(web, client, client.post(link)).open(f"/play/{game['name']}/{seat['name']}")
        assert page.html.css("#board, .post"), page.text
        if page.html.css("#board"):
            report = page.follow("Reports")
            assert [it.status for it in (report, report.follow("← Earlier"))] == [200, 200]
            assert not FOR_MAIL.search(report.text)


def test_a_sheet_typed_before_a_sign_out_is_given_back(web):
    web.start()
    page = Client(web.url).post("/play/nova/Lortran", data={"text": BUILD + HOSTILE, "turn": 1, "version": 0})
    assert (page.status_code, BUILD in page.text, HOSTILE in page.text) == (401, True, False)


def test_advice_gives_a_sheet_with_reasons_and_files_nothing(web):
    web.start()
    page = visit(web, TABLE, LORTRAN).press("Ask the bot for advice")
    (use,) = page.html.css("#advice [data-sheet]")
    lines = use.attributes["data-sheet"].split("\n")
    assert len(page.html.css("#advice .why")) == len(lines) and not web.orders()
    page.press("File orders", text="\n".join(lines))
    assert web.orders() == lines
    web.cli("game set nova --no-advice")
    assert "advice" not in page.open(TABLE).text.lower()
