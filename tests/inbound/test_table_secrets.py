"""A role-playing table's privacy, and mending a post."""

import pytest

from tests.inbound.test_role_playing import post
from tests.support.world import FELIX, GURATI, INA, NARRATOR, reply, words_of

SIGNATURES = [
    "Best regards,\nFelix Marsh\nAcme Widgets Ltd\nTel. +44 20 7946 0958",
    "Mit freundlichen Grüßen\nFelix Marsh\nAcme GmbH\n+49 30 901820",
    "С уважением,\nFelix Marsh\nООО Acme\nwww.acme.example",
    "Un saludo,\nCy García\nAbogada | Acme y Asociados\nEste mensaje es confidencial y solo para su destinatario.",
    "Wysłane z iPhone'a Acme",
]


def story(world):
    world.cli(f"archive build {world.folder}/site")
    return (world.folder / "site/nova/index.html").read_text()


def test_a_reply_to_a_whisper_is_a_whisper_unless_it_says_table(campaign):
    sent = post(campaign, NARRATOR, "The hall is loud.\n/whisper Felix\nIna is a spy.")
    public, whisper = sorted(sent.to(FELIX), key=lambda mail: "spy" in words_of(mail))
    assert "spy" not in words_of(public) and "This is a whisper" in words_of(whisper)[:300]
    sent = campaign.exchange(reply(whisper, "I plan to betray Ina tonight"))
    assert not sent.to(INA) and "betray" in words_of(sent.one(NARRATOR))
    assert not campaign.exchange(reply(sent.one(FELIX), "And flee.")).to(INA)
    assert campaign.exchange(reply(whisper, "/table\nFelix smiles.")).to(INA)
    assert "betray" not in story(campaign) and "Felix smiles." in story(campaign)


def test_a_faulty_reply_to_a_whisper_stays_a_whisper_when_it_is_mended(campaign):
    whisper = post(campaign, NARRATOR, "/whisper Felix\nIna is a spy.").one(FELIX)
    refused = campaign.exchange(reply(whisper, "I draw my knife.\n/roll 999999d6")).one(FELIX)
    sent = campaign.exchange(reply(refused, "/roll 1d6"))
    assert not sent.to(INA) and "knife" in words_of(sent.one(NARRATOR))


@pytest.mark.parametrize("signature", SIGNATURES)
def test_a_signature_is_left_out_and_its_writer_told_how_to_keep_it(campaign, signature):
    sent = post(campaign, FELIX, f"Felix bows.\n\n{signature}")
    assert "Acme" not in words_of(sent.one(INA)) + story(campaign)
    assert "Acme" in words_of(sent.one(FELIX)) and "/keep" in words_of(sent.one(FELIX))
    assert "Acme" in words_of(post(campaign, FELIX, f"The letter reads:\n\n{signature}\n/keep").one(INA))


def test_a_signature_is_known_by_its_repeating_and_in_press(nova):
    motto = "Pat of Acme, where widgets come true"
    nova.write(f"PASS\n\n{motto}")
    for ending in (motto, SIGNATURES[0]):
        sent = nova.exchange(reply(nova.latest(), f"PRESS TO Gurati\nPeace at Mox?\n\n{ending}"))
        assert "Peace" in words_of(sent.one(GURATI)) and "Acme" not in words_of(sent.one(GURATI))


def test_striking_takes_the_words_and_leaves_the_roll_and_the_record(campaign):
    for address, text in ((FELIX, "My phone is on the desk.\n/roll 3d6"), (INA, "Ina laughs."), (INA, "Ina leaves.")):
        post(campaign, address, text)
    assert "no such post of yours" in words_of(post(campaign, FELIX, "/strike 2").one(FELIX))
    post(campaign, FELIX, "/strike last")
    post(campaign, NARRATOR, "/strike 2")
    campaign.cli("game strike nova 3")
    page = story(campaign)
    assert "3d6" in page and not any(words in page for words in ("phone", "laughs", "leaves"))
    campaign.cli("game end nova --yes")
    campaign.cli(f"game export nova {campaign.folder}/record.json")
    campaign.cli(f"verify {campaign.folder}/record.json")


def test_the_story_lists_its_scenes_and_has_no_ooc(campaign):
    first = post(campaign, NARRATOR, "/scene The Docks\nFog rolls in.").one(INA)
    assert "back soon" in words_of(post(campaign, FELIX, "/ooc back soon").one(INA))
    second = post(campaign, NARRATOR, "/scene The Palace\nTrumpets.").one(INA)
    assert "The Docks" in first["Subject"] and first["References"].split()[0] != second["References"].split()[0]
    page = story(campaign)
    assert page.count('href="#post-') == 2 and "back soon" not in page


def test_a_faulty_command_is_mended_alone_or_by_confirm(campaign):
    post(campaign, FELIX, "/character Felix")
    for faulty, answer in (("/roll 999999d6", "/roll 2d6"), ("/rol 2d6", "CONFIRM")):
        sent = post(campaign, FELIX, f"Felix leaps.\n{faulty}\nHe lands.")
        if not sent.to(INA):
            sent = campaign.exchange(reply(sent.one(FELIX), answer))
        assert all(words in words_of(sent.one(INA)) for words in ("Felix leaps.", "2d6", "He lands."))


def test_a_called_roll_shows_in_status_and_brings_one_reminder(campaign):
    post(campaign, FELIX, "/character Felix\n/characteristics Perception 5")
    post(campaign, NARRATOR, "/call Felix for Perception")
    assert "Perception" in words_of(post(campaign, NARRATOR, "/status").one(NARRATOR))
    assert [mail["To"] for mail in campaign.wait(days=3)] == [FELIX]
    assert campaign.wait(days=3) == []


@pytest.mark.parametrize(
    "answer", ["Whisper to Narrator please", "wisper Narrator", "Narrator", "Psst, Narrator:", "yes"]
)
def test_no_mending_of_a_faulty_whisper_makes_it_public(campaign, answer):
    refused = post(campaign, FELIX, "Felix bows.\n/wisper Narrator\nThe Baron is a fake.").one(FELIX)
    sent = campaign.exchange(reply(refused, answer))
    if not sent.to(NARRATOR):
        assert not sent.to(INA)
        sent = campaign.exchange(reply(sent.one(FELIX), "/whisper Narrator"))
    assert "fake" in " ".join(map(words_of, sent.to(NARRATOR)))
    assert "Felix bows." in story(campaign) and "fake" not in story(campaign) + words_of(sent.one(INA))


@pytest.mark.parametrize("answer", ["Sorry, I meant:\n/roll 2d6", "/roll 2d6\n\nBo", "roll 2d6"])
def test_a_mended_line_may_have_a_few_words_around_it(campaign, answer):
    refused = post(campaign, FELIX, "Felix leaps.\n/roll 999999d6").one(FELIX)
    told = words_of(campaign.exchange(reply(refused, answer)).one(INA))
    assert "Felix leaps." in told and "2d6" in told and "Sorry" not in told


def test_a_new_post_drops_the_kept_one_and_says_so(campaign):
    refused = post(campaign, FELIX, "Felix leaps.\n/roll 999999d6").one(FELIX)
    sent = campaign.exchange(reply(refused, "Felix thinks better of it, and sits down again."))
    assert "leaps" not in words_of(sent.one(INA)) and "is dropped" in words_of(sent.one(FELIX))


@pytest.mark.parametrize("text", ["CONFIRM", "strike last"])
def test_a_command_with_no_slash_is_not_posted(campaign, text):
    assert not post(campaign, FELIX, text).to(INA)
