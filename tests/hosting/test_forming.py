"""Games that players make, by mail."""

import pytest

from tests.inbound.test_trust import confirming
from tests.support.world import GM, fresh, reply, words_of

ANN, BO, CY, DI = (f"{name}@example.net" for name in ("ann", "bo", "cy", "di"))
FIRST = "emporex-1"


@pytest.fixture
def club(world):
    world.configure("[club]\nopen = true\ngames_each = 2\ngames_in_all = 3")
    return world


def asks(world, address, text):
    return confirming(world, fresh(address, text), address).to(address, "receipt")[-1]


def sitting(world, name):
    return [seat["address"] for seat in world.show(name)["seats"]]


def test_a_strangers_plain_words_get_one_answer_on_how_to_start(club):
    answer = club.exchange(fresh(ANN, "I'd like to play Emporex against other people. How?")).one(ANN)
    assert "; PLAY emporex" in words_of(answer)
    assert club.exchange(fresh(ANN, "Hello again"), reply(answer, "Thank you")).to(ANN) == []
    confirming(club, reply(answer, "PLAY emporex"), ANN)
    assert sitting(club, FIRST) == [ANN]


def test_play_seats_people_together_once_each_and_starts_when_full(club):
    for address in (ANN, ANN, BO, CY):
        asks(club, address, "PLAY emporex")
    assert (sitting(club, FIRST), len(club.json("game list"))) == ([ANN, BO, CY], 1)
    asks(club, DI, "Play Emporex")
    assert (club.show(FIRST)["status"], club.show(FIRST)["options"]["deal"]) == ("running", "fair")
    assert len(club.all.kind("report")) == 4


def test_after_two_days_two_people_start_with_the_bots_that_they_need(club):
    for address in (ANN, BO):
        asks(club, address, "PLAY emperor wars")
    assert club.wait(hours=47) == []
    assert len(club.wait(hours=2).kind("report")) == 2
    assert sitting(club, "emperor-wars-1") == [ANN, BO, None, None, None]


def test_a_person_alone_is_offered_bots(club):
    asks(club, ANN, "PLAY emporex")
    club.exchange(reply(club.wait(days=2, minutes=1).one(ANN), "START GAME"))
    assert (sitting(club, FIRST), club.show(FIRST)["status"]) == ([ANN, None, None, None], "running")


def test_create_takes_options_a_schedule_invitations_and_bots(club):
    details = f"SEATS 3\nSCHEDULE daily 21:00\nBOTS 1 strong\nOPTION deal=classic\nINVITE {BO}"
    asked = club.exchange(fresh(ANN, f"CREATE duel emporex\n{details}"))
    assert (f"held: INVITE {BO}" in words_of(asked.one(ANN)), len(asked), club.json("game list")) == (True, 1, [])
    invitation = club.exchange(reply(asked.one(ANN), "CONFIRM")).one(BO)
    assert "by invitation" in words_of(asks(club, CY, "JOIN duel"))
    club.exchange(reply(invitation, "CONFIRM"))
    shown = club.show("duel")
    assert (shown["status"], shown["schedule"], shown["options"]["deal"]) == ("running", "daily 21:00", "classic")
    assert [seat["bot_level"] for seat in shown["seats"]] == [None, "strong", None]


@pytest.mark.parametrize(
    ("detail", "cause"),
    [("SEATS 9", "from 2 to 4"), ("SCHEDULE every 1s", "10 minutes"), ("OPTION house_rules=x", "Only the GM")],
)
def test_a_faulty_create_makes_nothing(club, detail, cause):
    assert cause in words_of(asks(club, ANN, f"CREATE duel emporex\n{detail}"))
    assert club.json("game list") == []


def test_only_its_maker_starts_or_calls_off_a_game_and_anyone_can_leave(club):
    anns, bos, cys = (asks(club, ANN, "CREATE duel emporex"), asks(club, BO, "JOIN duel"), asks(club, CY, "JOIN duel"))
    assert "Only whoever made" in words_of(club.exchange(reply(bos, "START GAME")).one(BO))
    club.exchange(reply(cys, "LEAVE GAME"))
    assert sitting(club, "duel") == [ANN, BO]
    sent = club.exchange(reply(anns, "CANCEL GAME"))
    assert all("called off" in sent.one(address)["Subject"].lower() for address in (ANN, BO))
    assert club.json("game list") == []


def test_a_lobby_that_never_fills_lapses_and_says_so(club):
    asks(club, ANN, "CREATE duel emporex")
    assert "did not fill" in club.wait(days=14, minutes=1).one(ANN)["Subject"]
    assert club.json("game list") == []


def test_limits_for_each_person_and_in_all(club):
    for name in ("one", "two"):
        asks(club, ANN, f"CREATE {name} emporex")
    assert "the most here" in words_of(asks(club, ANN, "CREATE three emporex"))
    asks(club, BO, "CREATE three emporex")
    assert "its most" in words_of(asks(club, CY, "CREATE four emporex"))


def test_a_closed_club_lets_a_stranger_join_an_open_game_or_apply(world):
    world.cli("game new dawn --ruleset emporex")
    assert "APPLY" in words_of(asks(world, ANN, "PLAY emporex"))
    asks(world, BO, "JOIN dawn")
    asks(world, BO, "CREATE duel emporex")
    assert "closed" in words_of(asks(world, ANN, "JOIN duel"))
    assert ANN in words_of(confirming(world, fresh(ANN, "APPLY"), ANN).one(GM))
    world.cli(f"player admit {ANN}")
    asks(world, ANN, "JOIN duel")
    assert sitting(world, "duel") == [BO, ANN]


def test_repeat_keeps_a_lobby_open(world):
    world.cli(
        "game new duel --ruleset emporex --seats 2 --bot Gurati --repeat --schedule 'daily 9:00' --option deal=fair"
    )
    for address, name in ((ANN, "duel"), (BO, "duel-2")):
        asks(world, address, f"JOIN {name}")
    games = [(game["name"], game["status"], game["schedule"]) for game in world.json("game list")]
    assert games == [
        ("duel", "running", "daily 9:00"),
        ("duel-2", "running", "daily 9:00"),
        ("duel-3", "forming", "daily 9:00"),
    ]
    assert world.show("duel")["seed_hash"] != world.show("duel-2")["seed_hash"]


def test_in_a_running_game_play_keeps_the_meaning_that_the_ruleset_gives_it(club):
    club.start("--bot Hamanu", "dune", {"Kalak": ANN}, "dark-sun")
    club.write("PLAY emporex", ANN)
    assert [game["name"] for game in club.json("game list")] == ["dune"]
