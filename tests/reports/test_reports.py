import asyncio
import io
import json
from contextlib import closing
from pathlib import Path

import jsonschema
import pytest
from PIL import Image
from selectolax.lexbor import LexborHTMLParser

from engine.lines import read_line, read_lines
from engine.playtest import Playtest, default_seats
from pbem.daemon.loop import Daemon
from pbem.demo.players import bot_orders
from pbem.hosting.workers import Workers
from pbem.mail.body import html_lines
from pbem.mail_commands import read_command
from pbem.rulesets import load_ruleset, ruleset_names
from tests.support.world import (
    BUILD,
    GM,
    GURATI,
    LORTRAN,
    PLAYERS,
    World,
    attachment,
    html_of,
    password_in,
    recipient,
    reply,
    text_of,
    words_of,
)

EMPOREX = load_ruleset("emporex")
SCHEMA = json.loads((Path(__file__).parents[2] / "docs/report.schema.json").read_text())


def types_in(mail):
    return [part.get_content_type().partition("/")[2] for part in mail.walk()]


@pytest.mark.parametrize(
    ("form", "types"),
    [
        ("all", ["mixed", "alternative", "plain", "related", "html", "png", "json", "calendar"]),
        ("html", ["mixed", "alternative", "plain", "related", "html", "png", "calendar"]),
        ("json", ["mixed", "plain", "json"]),
        ("text", ["plain"]),
    ],
)
def test_set_format_chooses_the_parts(nova, form, types):
    nova.write(f"SET FORMAT {form}")
    report = nova.to_deadline().one(LORTRAN, "report")
    assert types_in(report) == types
    assert not any(part.defects for part in report.walk())
    assert max(map(len, report.as_bytes().splitlines())) < 998


def test_the_map_is_inline_and_the_archive_holds_what_was_sent(nova):
    report = nova.latest()
    picture = next(part for part in report.walk() if part.get_content_type() == "image/png")
    assert f'src="cid:{picture["Content-ID"].strip("<>")}"' in html_of(report)
    assert Image.open(io.BytesIO(picture.get_content())).width == 600
    assert nova.cli("report show nova Lortran") == (nova.data / "archive/nova/turn-000/Lortran.txt").read_text()
    assert nova.cli("report show nova Lortran") == text_of(report)
    stored = nova.cli("report show nova Lortran --format html").strip()
    assert stored.replace("board@pbem", picture["Content-ID"].strip("<>")) == html_of(report).strip()


@pytest.mark.parametrize("name", ruleset_names())
def test_the_json_follows_its_schemas(world, name):
    ruleset = load_ruleset(name)
    seats = default_seats(ruleset, ruleset.options({}))
    world.start(players={seat: f"{seat}@example.com".lower() for seat in seats}, ruleset=name)
    if ruleset.has_bot:
        world.exchange(*(reply(mail, bot_orders(ruleset, mail)) for mail in world.all.kind("report")))
        world.to_deadline()
    for schema in (SCHEMA, world.json(f"schema {name}")):
        jsonschema.Draft202012Validator.check_schema(schema)
        for report in world.all.kind("report")[-2:]:
            jsonschema.Draft202012Validator(schema).validate(json.loads(attachment(report, ".json")))


def test_no_line_of_any_mail_is_an_order(nova):
    nova.exchange(
        reply(nova.latest(GURATI), f"PRESS TO Lortran\nABANDON Lortran\n{'word ' * 11}{BUILD}\nCLEAR\nENDPRESS")
    )
    nova.write(f"{BUILD}\nHELP\nRULES\nLIST\nSTATUS\nBUILD 0 x AT y\nhello CLEAR\nODDS 1 Miners VS 1 Miners\nRESIGN")
    nova.cli("game announce nova PASS")
    nova.wait(hours=40)
    nova.to_deadline()
    nova.cli("turn rollback nova --yes --note UNDO")
    nova.cli("game end nova --yes --note DRAW")
    nova.exchange()
    view = Playtest(EMPOREX, seed="nova").view("Lortran")
    assert {mail["X-PBEM-Kind"] for mail in nova.all} == {"welcome", "report", "receipt", "press", "reminder", "notice"}
    for mail in nova.all.to(LORTRAN):
        assert max(map(len, text_of(mail).splitlines())) <= 72
        for line in [*text_of(mail).splitlines(), *(line.text for line in html_lines(html_of(mail)))]:
            assert not EMPOREX.parse(view, read_lines(line, may_guess=False)).orders, line
            assert not read_command(read_line(line)), line


def test_peoples_text_stays_text_in_headers_and_pages(nova):
    nova.configure('name = "Jüdge \\"<b>\\" =?x?q?y?="')
    nova.cli(
        "game edit nova --set event_counter=1 --yes --note '<script>x</script> | {{ 7*7 }} **b**\n## Bcc: a@b.org'"
    )
    notice = nova.exchange().one(LORTRAN, "notice")
    assert notice["From"].addresses[0].display_name.startswith('Jüdge "<b>"')
    assert "| <script>x</script> | {{ 7*7 }} **b**\n| ## Bcc: a@b.org" in text_of(notice)
    nova.cli(f"archive build {nova.folder}/site")
    for page in (html_of(notice), (nova.folder / "site/nova/index.html").read_text()):
        assert "&lt;script&gt;x" in page
    assert "a@b.org" not in page


class TestOverrides:
    @pytest.fixture
    def folder(self, nova):
        (nova.folder / "own/mail").mkdir(parents=True)
        (nova.folder / "own/games/nova/emporex").mkdir(parents=True)
        nova.configure('templates = "own"')
        return nova.folder / "own"

    def test_for_all_games_for_one_and_of_one_macro(self, nova, folder):
        (folder / "mail/report.j2").write_bytes('{% include "builtin/mail/report.j2" %}\r\n\r\nGrüße.'.encode("utf-16"))
        (folder / "games/nova/emporex/headlines.j2").write_text("! Hail, {{ seat }}.")
        (folder / "mail/notes.j2").write_text("{% macro undone() %}Taken back.{% endmacro %}")
        nova.write(BUILD)
        assert "Taken back." in words_of(nova.write("UNDO\nSTATUS"))
        assert "Hail" not in words_of(nova.start(name="other").one(LORTRAN, "report"))
        report = words_of(nova.to_deadline().to(LORTRAN, "report")[0])
        assert "! Hail, Lortran." in report
        assert "Grüße." in report

    @pytest.mark.parametrize(
        ("name", "text", "cause"),
        [
            ("mail/report.j2", "ok\n{% if %}", "report.j2, line 2"),
            ("games/nova/emporex/report.j2", "{{ view.nothing }}", "no attribute 'nothing'"),
            ("mail/report.j2", "", "is empty"),
            ("mail/reprot.j2", "x", "did you mean report.j2?"),
        ],
    )
    def test_a_broken_one_is_caught_before_the_deadline(self, nova, folder, name, text, cause):
        (folder / name).write_text(text)
        assert cause in words_of(nova.exchange().one(GM))
        assert cause in nova.refuses("doctor")

    @pytest.mark.parametrize("name", ["caveat", "forecast"])
    def test_a_rulesets_broken_one_costs_no_order_though_a_worker_meets_it(self, nova, folder, name):
        (folder / "emporex").mkdir(exist_ok=True)
        (folder / f"emporex/{name}.j2").write_text("{{ oops }}")
        nova.drop(reply(nova.latest(), "BUILD 40 House Troops AT Lortran"))
        asyncio.run(Daemon(nova.service, workers=Workers(nova.service)).once())
        sent = nova.collect()
        assert "1 order in, 1 will fail" in sent.one(LORTRAN)["Subject"]
        assert f"{name}.j2" in words_of(sent.one(GM))

    def test_no_turn_runs_on_a_broken_one_and_no_order_is_lost_to_it(self, nova, folder):
        for name in ("receipt", "report"):
            (folder / f"mail/{name}.j2").write_text("{{ oops }}")
        assert "1 order in" in nova.write(BUILD)["Subject"]
        assert nova.to_deadline().kind("report") == []
        assert (nova.show()["status"], nova.show()["turn"], nova.orders()) == ("paused", 1, [BUILD])


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A whole game, with the bot's orders sent by mail, and its site before the last turn and after."""
    with closing(World(tmp_path_factory.mktemp("played"))) as world:
        sent = world.start("--option turn_limit=12 --option worlds_to_win=27")
        world.exchange(reply(world.latest(), "PRESS TO Gurati\nA private bargain\nENDPRESS"))
        while (game := world.show())["status"] == "running":
            if game["turn"] == 12:
                world.cli(f"archive build {world.folder}/running")
            world.exchange(*(reply(mail, bot_orders(EMPOREX, mail)) for mail in sent.kind("report")))
            sent = world.to_deadline()
        world.cli(f"archive build {world.folder}/ended")
        yield world


def pages(folder):
    return " ".join(
        word for path in folder.rglob("*.html") for word in LexborHTMLParser(path.read_text()).text().split()
    )


def test_no_mail_or_public_page_of_a_whole_game_holds_another_seats_secrets(played):
    running, ended = pages(played.folder / "running"), pages(played.folder / "ended")
    for seat, address in PLAYERS.items():
        own = [json.loads(attachment(mail, "-report-")) for mail in played.all.to(address, "report")]
        orders = {order for data in own for order in data["orders"] if order.startswith(("MOVE", "NOBLE"))}
        credentials = [address, password_in(played.latest(address, "welcome"))]
        credentials += [mail["Message-ID"].strip()[1:30] for mail in played.all.to(address)]
        theirs = [mail for mail in played.all if recipient(mail) not in (address, GM)]
        data = [json.loads(attachment(mail, "-report-")) for mail in theirs if mail["X-PBEM-Kind"] == "report"]
        told = " ".join([*map(words_of, theirs), *map(html_of, theirs), json.dumps(data)])
        assert len(orders) > 10
        assert all(order in ended for order in orders)
        # Another House may well give the very same order, and be shown its own.
        assert not [
            order
            for order in orders
            if order in told + running and not any(order in d["orders"] for d in data) and f"; {order}" not in told
        ]
        assert not [secret for secret in credentials if secret in told + running + ended]
        assert not [event for d in data for event in d["events"] if event["to"] == [seat]]
    assert "private bargain" not in running + ended
    assert "Treasury" in ended
    assert "Treasury" not in running
    assert own[-1]["over"]["seed"] not in running


def test_every_report_stays_under_gmails_clip(played):
    assert max(len(html_of(mail).encode()) for mail in played.all.kind("report")) < 80_000


def test_the_site_closes_again_if_the_last_turn_is_rolled_back(world):
    world.start("--option turn_limit=1")
    world.to_deadline()
    for expected in (8, 0):
        world.cli(f"archive build {world.folder}/site")
        assert len(list(world.folder.glob("site/nova/turn-*-*.html"))) == expected
        world.run("turn rollback nova --yes")


def test_a_browser_steps_through_the_archive(played, chromium):
    from playwright.sync_api import sync_playwright

    faults, seen, waiting = [], set(), [(played.folder / "ended/index.html").as_uri()]
    with sync_playwright() as playwright, closing(playwright.chromium.launch(executable_path=chromium)) as browser:
        page = browser.new_page(viewport={"width": 375, "height": 700})
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", faults.append)
        # Leaving a page aborts what it is still fetching, which is no fault.
        page.on("requestfailed", lambda request: request.failure == "net::ERR_ABORTED" or faults.append(request.url))
        while waiting:
            url = waiting.pop()
            if url not in seen and not url.startswith("mailto:"):
                seen.add(url)
                page.goto(url)
                waiting += page.evaluate("[...document.links].map(link => link.href.split('#')[0])")
                if url.endswith(".html"):
                    page.evaluate("for (const image of document.images) image.loading = 'eager'")
                    page.wait_for_function("[...document.images].every(image => image.naturalWidth)", timeout=10_000)
                    assert "<" not in page.inner_text("body") or "/rules" in url, url  # as in MOVE <units>
                    assert page.evaluate("document.documentElement.scrollWidth") <= 375, url
        page.goto((played.folder / "ended/nova/index.html").as_uri())
        for turn in range(11, -1, -1):
            page.click("#back")
            page.wait_for_function(f"map.complete && map.naturalWidth && map.src.endsWith('turn-{turn}.svg')")
        assert page.is_disabled("#back")
        assert page.locator("svg polyline").count() == 4
        page.click("#forward")
        page.click("#shown")
        page.go_back()
        page.wait_for_function("map.src.endsWith(`turn-${slider.value}.svg`)")
        page.get_by_label("Zoom in").click()
        assert page.evaluate("map.clientWidth") > 500
    assert faults == []
    of_the_club = 4 + len(ruleset_names())  # the front page, the lists of games and rulebooks, the standings
    assert sum(".html" in url for url in seen) == of_the_club + 1 + 13 * 5
