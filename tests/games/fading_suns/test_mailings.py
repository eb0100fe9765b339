"""Which mails a post makes, what they say at the top, and where a reply to each goes."""

import random

import pytest

from games.fading_suns import RULESET
from pbem.reports import markup
from tests.games.fading_suns.table import Table, soiree
from tests.games.fading_suns.test_posts import LINES
from tests.games.fading_suns.test_secrets import readers

MIXED = (
    "/scene The terrace\nOne.\n/whisper Felix\nTwo.\n/whisper Felix, Gorgool\nThree.\n"
    "/secret roll d6\n/whisper Felix\nFour.\n/table\nFive."
)
WHISPERS = ["/whisper Ana\nPsst.", "/whisper Felix, Gorgool\nPsst.", "/whisper everyone\nPsst."]


def told(mailing):
    return [event.text for event in mailing.events if hasattr(event, "text")]


def test_each_audience_has_a_mail_of_its_own():
    table = soiree()
    table.post("Narrator", MIXED)
    assert [(told(one), one.reply_starts) for one in table.mailings("Felix")] == [
        (["One.", "Five."], ""),
        (["Two.", "Four."], "/whisper Narrator"),
        (["Three."], "/whisper Gorgool"),
    ]
    replies = [one.reply_starts for one in table.mailings("Narrator")]
    assert replies == ["", "/whisper Felix", "/whisper Felix, Gorgool", "/whisper Narrator"]
    assert [told(one) for one in table.mailings("Ana")] == [["One.", "Five."]]


def test_a_scene_is_one_thread_and_each_circle_another():
    table, threads = soiree(), []
    whisper = "/whisper Narrator\nPsst."
    for seat, text in [
        ("Felix", "Before."),
        ("Narrator", "Night falls.\n/scene Dawn"),
        ("Felix", "/ooc Hello"),
        ("Felix", whisper),
        ("Narrator", "/scene Noon"),
        ("Narrator", "/whisper Felix\nPsst."),
        ("Gorgool", whisper),
    ]:
        table.post(seat, text)
        threads += [one.thread for one in table.mailings("Narrator")]
    assert [threads.index(thread) for thread in threads] == [0, 1, 1, 3, 4, 3, 6]


@pytest.mark.parametrize("seed", range(4))
def test_a_reply_to_a_whisper_reaches_just_those_who_read_it(seed):
    pick, table, replies = random.Random(seed), soiree(), 0
    for _ in range(120):
        seat, text = pick.choice(["Narrator", *table.seats]), "\n".join(pick.choices([*LINES, *WHISPERS * 8], k=3))
        if not table.parse(seat, text).orders:
            continue
        table.post(seat, text)
        mails = [(reader, one) for reader in table.seats for one in table.mailings(reader)]
        assert sum(len(one.events) for _, one in mails) == sum(len(table.seen_by(reader)) for reader in table.seats)
        for reader, mail in mails:
            assert table.words("subject.j2", reader, mail).startswith(("Prologue - ", "Scene "))
            if mail.reply_starts:
                (said,) = table.post(reader, f"{mail.reply_starts}\nI plan to betray him.")
                assert set(said.to) == {other for other, one in mails if one.thread == mail.thread}
                replies += 1
    assert replies > 3


@pytest.mark.parametrize(
    ("reply", "heard"),
    [
        ("Hush.", ["Narrator", "Felix", "Gorgool"]),
        ("/ooc Hush.", ["Narrator", "Felix", "Gorgool"]),
        ("/whisper GM\nHush.", ["Narrator", "Felix"]),
        ("/table\nHush.", ["Narrator", "Felix", "Gorgool", "Ana", None]),
        ("\n/table\n\nHush.", ["Narrator", "Felix", "Gorgool", "Ana", None]),
    ],
)
def test_a_reply_stays_a_whisper_unless_it_says_otherwise(reply, heard):
    table = soiree()
    table.post("Felix", f"/whisper Gorgool\n{reply}")
    assert readers(table, "Hush.") == heard


def test_a_reply_to_a_player_who_has_left_reaches_no_namesake():
    table = Table(["Narrator", "Felix", "Ann", "Anna"])
    RULESET.leave(table.state, "Ann")
    (problem,) = table.parse("Felix", "/whisper Ann\nHush.").problems
    assert (problem.message, problem.fix) == ("Ann has left the table.", "/whisper Narrator")
    RULESET.join(table.state, "Ann")
    assert table.post("Felix", "/whisper Ann\nHush.")[0].to == ("Narrator", "Ann", "Felix")


def test_entries_on_a_closed_sheet_make_no_second_mail():
    table = soiree()
    table.roll("Felix", "/attack Estaban", 1, damage=[1] * 5)
    assert [(len(one.events), one.reply_starts) for one in table.mailings("Narrator")] == [(2, "")]
    table.post("Narrator", "/secret\n/npc Spy\n/skills Sneak 9")
    assert [(len(one.events), one.reply_starts) for one in table.mailings("Narrator")] == [(2, "/whisper Narrator")]


def test_a_whispers_mail_says_so_at_its_top_and_in_its_subject():
    table = soiree()
    table.post("Narrator", MIXED)
    public, _, whisper = table.mailings("Felix")
    assert table.words("headlines.j2", "Felix", public) == table.words("headlines.j2", None) == ""
    assert "same seats only (Narrator and Gorgool), unless it says /table" in table.words(
        "headlines.j2", "Felix", whisper
    )
    assert "for you alone" in table.words("headlines.j2", "Narrator", table.mailings("Narrator")[-1])
    assert table.words("subject.j2", "Felix", public) == "Scene 1: The terrace - Narrator"
    assert table.words("subject.j2", "Felix", whisper) == "Scene 1: The terrace - whisper from Narrator"


def test_subjects_name_the_speaker():
    table = Table()
    subjects = [table.words("subject.j2", "Felix")]
    for seat, text in [("Felix", "/character Felix Decados"), ("Ana", "/character Erian"), ("Gorgool", "/ooc Hi")]:
        table.post(seat, text)
        subjects.append(table.words("subject.j2", "Felix"))
    table.state, table.events = RULESET.join(table.state, "Ode")
    assert [*subjects, table.words("subject.j2", "Felix")] == [
        "Prologue - the table is open",
        "Prologue - Felix Decados",
        "Prologue - Erian (Ana)",
        "Prologue - Gorgool, out of character",
        "Prologue - Ode joins",
    ]


def test_talk_out_of_character_reaches_every_seat_and_is_no_whisper():
    table, words = soiree(), 'Away "Monday"; see http://a.example/b // or not?'
    table.post("Felix", f"Felix bows.\n/OOC: {words}\nFelix leaves.")
    assert readers(table, words) == ["Narrator", "Felix", "Gorgool", "Ana"]
    assert len(readers(table, "Felix leaves.")) == 5
    assert [(len(one.events), one.reply_starts) for one in table.mailings("Ana")] == [(3, "")]
    assert "Felix, out of character" in table.text("Ana")
    assert "whisper" not in table.text("Ana")


@pytest.mark.parametrize("end", ["/ic", "/table"])
def test_a_bare_ooc_covers_the_prose_below_it(end):
    table = soiree()
    table.post("Felix", f"/ooc\nOne.\n\nTwo.\n/roll d6\nThree.\n{end}\nFour.")
    assert [len(readers(table, word)) for word in ("One.", "Two.", "1d6", "Three.", "Four.")] == [4, 4, 5, 4, 5]
    assert "Nothing follows" in table.refusal("Felix", "Meant for the table alone.\n/ooc")


def test_on_the_public_page_a_writers_words_are_quotes_and_rolls_are_not():
    table = soiree()
    mails = [
        ("Narrator", "/scene Dawn\n## MINE\n/round\n/call Felix for Wits ; MINE\n/roll 12 ; MINE\n/damage 2 ; MINE"),
        ("Felix", "/character Felix Decados, MINE\n/roll d6 ; MINE\n/attack Estaban ; MINE"),
        ("Gorgool", "/aid Felix with Wits ; MINE"),
        ("Narrator", "/done for Estaban ; MINE\n/rename Estaban to Esteban, MINE\n/reveal Esteban"),
    ]
    blocks = []
    for seat, text in mails:
        table.post(seat, text)
        blocks += markup.parse(table.source("report.j2", None))
    quotes = [line for block in blocks if block.kind == "quote" for line in block.lines]
    rest = " ".join(line for block in blocks if block.kind != "quote" for line in block.lines)
    assert ["MINE" in line for line in quotes] == [True] * 10
    assert ("MINE" in rest, rest.count("Rolled") >= 5) == (False, True)
    assert [block.lines for block in blocks if block.kind == "section"] == [["Scene 1: Dawn"]]
    # The call's remark would outlive its post in either of these.
    assert "MINE" not in table.words("appendix.j2", None).partition("Owes a roll")[2].partition("###")[0]
    table.post("Felix", "/roll")
    assert "MINE" not in table.text(None)
