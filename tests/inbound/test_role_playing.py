"""A ruleset that acts on each mail, played by mail."""

import pytest

from engine.dice import ScriptedDice
from tests.games.fading_suns.examples import EXAMPLES
from tests.inbound.test_joining import enrol
from tests.mail.clients import plain, wrap
from tests.support.world import FELIX, INA, NARRATOR, envelope, reply, text_of, words_of


def post(world, address, text):
    return world.exchange(reply(world.all.to(address, "report")[0], text))


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_the_worked_examples(world, monkeypatch, example):
    players = {seat: f"{seat.lower()}@example.com" for seat in example.seats}
    world.start(players=players, ruleset="fading-suns")
    monkeypatch.setattr("pbem.hosting.turns.running.Dice", lambda seed, turn: ScriptedDice(example.dice))
    for seat, text in example.mails:
        sent = post(world, players[seat], text)
    for address in players.values():
        assert all(phrase in words_of(sent.one(address)) for phrase in example.shown)


def test_posts_keep_their_words_and_share_one_thread(campaign):
    sent = post(campaign, FELIX, "Felix BOWS; low.\n\nHelp\n\n/roll 3d6+2") + post(campaign, INA, "Ina nods.")
    assert "| Felix BOWS; low.\n\n| Help" in text_of(sent[1])
    assert len(sent) == 6
    assert len({mail["References"].split()[0] for mail in sent}) == 1
    assert {mail["Subject"] for mail in sent} == {"[nova] Prologue - Felix", "[nova] Prologue - Ina"}


def test_a_mail_sent_twice_rolls_once_and_a_roll_cannot_be_withdrawn(campaign):
    mail = reply(campaign.latest(FELIX), "/roll 3d6")
    assert len(campaign.exchange(mail, mail)) == 3
    assert "cannot be withdrawn" in campaign.refuses("turn rollback nova --yes")


def test_a_faulty_mail_posts_nothing(campaign):
    for text in ("He lunges.\n/roll 999999d6", "He lunges.\n/set timezone"):
        assert "Nothing posted" in post(campaign, FELIX, text).one(FELIX)["Subject"]
    assert campaign.show()["turn"] == 1


def test_the_overflow_of_a_wrapped_secret_is_not_posted(campaign):
    secret = "/npc Ambassador of the Decados and secret master of the Jakovian Agency Boris"
    sent = campaign.exchange(plain(envelope(campaign.latest(NARRATOR)), wrap(secret, 72)))
    assert sent.to(FELIX) == []


def test_a_post_waits_while_the_game_is_paused(campaign):
    campaign.cli("game pause nova")
    campaign.exchange()
    assert len(post(campaign, FELIX, "He waits.")) == 1
    campaign.cli("game resume nova")
    assert "He waits." in words_of(campaign.exchange().one(INA, "report"))


def test_the_archive_is_the_story_without_whispers_and_the_record_verifies(campaign):
    enrol(campaign, "late@example.com", "JOIN nova Zoë")
    post(campaign, "late@example.com", "Zoë <arrives>.\n/roll 2d6")
    assert post(campaign, FELIX, "/whisper Narrator\nI have the key.").to(INA) == []
    campaign.cli("game end nova --yes")
    sent = campaign.exchange()
    campaign.cli(f"archive build {campaign.folder}/site")
    site = "".join(path.read_text() for path in campaign.folder.glob("site/**/*.*"))
    assert "Zoë &lt;arrives&gt;." in site
    assert "I have the key" not in site
    assert [len(list(sent.one(address).iter_attachments())) for address in (NARRATOR, INA)] == [1, 0]
    campaign.cli(f"game export nova {campaign.folder}/record.json")
    assert campaign.json(f"verify {campaign.folder}/record.json")["turns_replayed"] == 2


@pytest.mark.parametrize(
    "text", ["> /whisper Narrator\nI steal it", "Hi. /whisper Narrator: I steal it", "PRESS TO Narrator\nI steal it"]
)
def test_a_whisper_that_is_wrongly_written_is_not_posted(campaign, text):
    assert [mail["To"] for mail in post(campaign, FELIX, text)] == [FELIX]


def test_prose_that_resembles_a_mail_clients_lines_is_kept(campaign):
    lines = [
        "--- Fast forward to dawn ---",
        "Warning shots ring out from outside.",
        "Ann: Who?",
        "Guard: Me.",
        "Ann: Oh.",
    ]
    told = words_of(post(campaign, FELIX, "\n".join(lines)).one(INA))
    assert all(line in told for line in lines)


def test_room_is_kept_for_the_narrator(world):
    world.cli("game new nova --ruleset fading-suns --seats 2 --player Felix=felix@example.com")
    assert "that of the Narrator" in world.refuses("seat add nova Ina ina@example.com")


def test_a_post_that_wraps_into_the_narrators_words_is_kept_whole(campaign):
    told = post(campaign, NARRATOR, "He asks for the word of the day.").one(FELIX)
    sent = campaign.exchange(plain(envelope(told), "I do not know what he means by the word of\nthe day.\nI run."))
    assert "| the day. | I run." in words_of(sent.one(INA))


def test_a_rule_of_our_own_quoted_table_is_not_taken_for_the_writers(campaign):
    status = post(campaign, FELIX, "/status").one(FELIX)
    assert "Not filed" not in words_of(campaign.exchange(reply(status, "I walk in.")).one(FELIX))
