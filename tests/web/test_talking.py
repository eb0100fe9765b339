"""Press and the role-playing table, with no JavaScript."""

import pytest

from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.sending.conversations import ON_A_PAGE
from pbem.store.schema import Message
from tests.support.forms import visit, words
from tests.support.web import FOR_MAIL
from tests.support.world import GM, GURATI, KADESH, LORTRAN, reply, words_of

PRESS = "/play/nova/Lortran/press"
HOSTILE = "<script>alert(1)</script><img src=x onerror=alert(2)>"
CAST = {"Narrator": GM, "Ann": LORTRAN, "Bo": GURATI}


def messages(page):
    return [words(node) for node in page.html.css(".message .words")]


def unread(page):
    return [words(node) for node in page.html.css(".partners a") if node.css(".count")]


def test_press_is_shared_with_the_mail_and_stays_text(web):
    web.start()
    page = visit(web, f"{PRESS}?to=Gurati", LORTRAN).press("Send", text=f"Peace? {HOSTILE}")
    got = web.exchange().one(GURATI, "press")
    assert "Peace?" in words_of(got)
    web.exchange(reply(got, "Gladly."))
    assert messages(page.open(f"{PRESS}?to=Gurati")) == [f"Peace? {HOSTILE}", "Gladly."]
    assert messages(page.follow("Kadesh")) == []
    web.cli("seat replace nova Lortran new@example.com --yes")
    web.exchange()
    assert messages(visit(web, f"{PRESS}?to=Gurati", "new@example.com")) == []


def test_a_message_is_marked_until_it_is_read_and_the_link_opens_it(web):
    web.start()
    web.write("PRESS TO Lortran\nPeace?\nENDPRESS", GURATI)
    web.write("PRESS TO Lortran\nWar?\nENDPRESS", KADESH)
    page = visit(web, PRESS, LORTRAN)
    assert (messages(page), unread(page)) == (["Peace?"], ["Kadesh 1 unread"])
    page = page.press("Send", text="Gladly.")
    assert unread(page) == ["Kadesh 1 unread"]
    page = page.follow("Press")
    assert (messages(page), page.html.css(".count")) == (["War?"], [])


def test_a_thousand_messages_from_one_rival_hide_no_other(web):
    web.start()
    web.write("PRESS TO Lortran\nWar?\nENDPRESS", KADESH)
    with web.service.write() as work:
        said = {"seat_id": HostedGame.named(work, "nova").seat("Lortran").id, "at": work.now, "to": ["Lortran"]}
        work.session.add_all(Message(sender="Gurati", text=str(number), **said) for number in range(1000))
    page = visit(web, PRESS, LORTRAN)
    assert (messages(page), unread(page)) == (["War?"], ["Gurati 1000 unread"])
    page = page.follow("Gurati")
    assert messages(page.follow("← Earlier"))[-1] == str(999 - ON_A_PAGE)
    assert unread(page.press("Mark")) == []


def test_anonymous_press_keeps_its_tick_when_it_is_refused(web):
    web.start()
    page = visit(web, PRESS, LORTRAN).press("Send", text="long " * 20_000, anonymous=True)
    assert (page.status, page.value("anonymous")) == (422, "yes")
    page.press("Send", text="Beware.")
    assert words(visit(web, "/play/nova/Gurati/press", GURATI).html.css_first(".message b")) == "Anonymous"


@pytest.fixture
def cast(web):
    web.start(name="saga", players=CAST, ruleset="fading-suns")
    return [visit(web, f"/play/saga/{seat}", address) for seat, address in CAST.items()]


def post(page, text):
    return page.open(page.url.partition("?")[0].removesuffix("/post")).press("Post", text=text)


def posts(page):
    return [words(node) for node in page.open(page.url).html.css(".post")]


def test_each_reads_their_own_secrets_with_their_rolls(web, cast):
    narrator, ann, bo = cast
    post(narrator, "The gate opens.\n/secret roll 1d20\n/whisper Ann\nBo is lying.\n/roll 2d6")
    post(ann, f"I step in. {HOSTILE}\n/roll 1d8\n/ooc brb")
    assert "I step in." in words_of(web.exchange().to(GURATI)[-1])
    told = [" ".join(posts(page)[1:]) for page in cast]
    for phrase, readers in {
        "The gate opens.": [1, 1, 1],
        "1d20": [1, 0, 0],
        "Bo is lying.": [1, 1, 0],
        "2d6": [1, 1, 0],
        "1d8": [1, 1, 1],
        "brb": [1, 1, 1],
        HOSTILE: [1, 1, 1],
    }.items():
        assert [text.count(phrase) for text in told] == readers, phrase
    assert "Bo is lying." not in bo.open("/saga/").text


def test_the_story_and_its_rules_have_no_help_for_mail(cast):
    narrator, ann, _ = cast
    post(ann, "/character Alustro\n/characteristics Wits 6\n/skills Observe 3")
    for text in ("/scene The gate\n/call Alustro for Wits + Observe", "/nudge Ann"):
        assert "That was post" in post(narrator, text).said
    texts = [page.open(page.url).text for page in cast] + [ann.follow("Rules").text]
    assert "owes a roll" in texts[1]
    assert [found[0] for text in texts for found in FOR_MAIL.finditer(text)] == []


def test_a_faulty_post_comes_back_whole(cast):
    refused = post(cast[1], "I step in.\n/roll nonsense")
    assert (refused.status, refused.value("text")) == (422, "I step in.\n/roll nonsense")
    assert len(posts(cast[2])) == 1


def test_each_seat_is_shown_its_own_commands_with_their_slash(cast):
    narrators, players = (
        [it.attributes["data-example"] for it in page.html.css("#commands button")] for page in cast[:2]
    )
    assert all(command.startswith("/") for command in narrators) and set(players) < set(narrators)
    assert not any(command.startswith(("/scene", "/call")) for command in players)
    assert "/strike last" in post(cast[1], "/help").said
    assert "45%" in post(cast[1], "/odds 9").said


def test_a_strike_takes_the_words_from_the_story_and_the_sheet(cast):
    _, ann, bo = cast
    assert post(ann, "/character Alustro, a thin priest").text.count("a thin priest") > 1
    assert bo.client.post("/play/saga/Bo/strike/1", data={"sure": 1}).status_code == 422
    assert "are struck" in ann.open("/play/saga/Ann/strike/1").agree().said
    assert not any("a thin priest" in page.open(page.url).text for page in cast)
    post(ann, "A slip.")
    assert "A slip." not in post(ann, "/strike last").text


def test_the_story_opens_at_the_first_unread_post(cast):
    narrator, ann, _ = cast
    post(narrator, "Read already.")
    ann.open(ann.url)
    post(narrator, "The first new one.")
    post(narrator, "The second.")
    assert "The first new one." in words(ann.open(ann.url).html.css_first(".post[autofocus]"))
    assert "My own." in words(post(ann, "My own.").html.css_first(".post[autofocus]"))
