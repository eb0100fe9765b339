import pytest

from engine.lines import read_lines
from games.emporex import RULESET
from games.emporex.slots import noble_names, slots_under
from games.emporex.tables import TABLES
from tests.games.emporex.sector import THREE, Sector


def position():
    sector = Sector(THREE).put("Lortran", "Lortran", "Mara, Corvin").own("Lortran", "Pyreen")
    sector.ally("Lortran", "Colonial Council", "Imperial Aristocracy", "Sisteria")
    return sector.ally("Gurati", "Imperial Secret Police").put("Gurati", "Gurati", "Vask")


VIEW = position().view("Lortran")


def parse(text, view=VIEW):
    return RULESET.parse(view, read_lines(text))


@pytest.mark.parametrize(
    ("typed", "spelt"),
    [
        ("build house troop at lor", "BUILD 1 House Troops AT Lortran"),
        ("BUILD 1 damper AT Lortran", "BUILD 1 Damper Field AT Lortran"),
        ("buy two prison soldiers on 2,2", "BUILD 2 Prisoner Soldiers AT Mox"),
        ("recruit Cyborg-Commandos at Gurati", "BUILD 1 Cyborg Commandos AT Gurati"),
        (
            "move 1 rebel, 2 nukes and mara from (1,1) to bea",
            "MOVE 1 Rebel Freedom Fighters, 2 Nuclear Arsenals, Mara FROM Lortran TO Beacon",
        ),
        ("move 2 upgraded pirates from mox to marx", "MOVE 2 UPGRADED Rimspace Pirates FROM Mox TO Marx"),
        ("move everything from mox to marx", "MOVE ALL FROM Mox TO Marx"),
        ("mara plan", "NOBLE Mara PLAN EARLIER"),
        ("cor assassinate gur vask at mox", "NOBLE Corvin ASSASSINATE Gurati Vask AT Mox"),
        ("Mara sabotage kadesh gift ship", "NOBLE Mara SABOTAGE Kadesh GIFT Jumpship"),
        ("Mara sabotage industry on mox", "NOBLE Mara SABOTAGE INDUSTRY AT Mox"),
        ("Mara intrigue Secret Police", "NOBLE Mara INTRIGUE Imperial Secret Police"),
        (
            "ally aristocracy focus miners, mara to mox at eden",
            "ALLY Imperial Aristocracy FOCUS 1 Miners, Mara TO Mox AT Eden",
        ),
        ("nuke 2 free against gur at mox", "NUKES 2 FREE AGAINST Gurati AT Mox"),
        ("abandon mox", "ABANDON Mox NEUTRAL"),
        (
            "losses fanatics, priests, heretics, troupes",
            "LOSSES Kadesh Fanatics, Kadesh Warrior Priests, Discordian Heretics, Pilgrim Troupe",
        ),
    ],
)
def test_lines_that_mean_the_same_are_spelt_the_same(typed, spelt):
    (order,) = parse(typed).orders
    assert (order.text, parse(spelt).orders) == (spelt, [order])


@pytest.mark.parametrize("form", RULESET.grammar.reference, ids=lambda form: form.example)
def test_every_example_is_an_order(form):
    assert [order.text for order in parse(form.example).orders] == [form.example]


@pytest.mark.parametrize(
    ("typed", "remedy"),
    [
        ("BUILD 1 Hose Troops AT Lortran", "Did you mean House Troops?"),
        ("BUILD 1 Centurions AT Eden", "could be Colonial Centurions or Imperial Centurions"),
        ("BUILD 0 Miners AT Mox", "from 1 to 99"),
        ("BUILD -2 Miners AT Mox", "from 1 to 99"),
        ("MOVE 99999999999999 Miners FROM Mox TO Eden", "from 1 to 99"),
        ("BUILD 1 Miners AT Beacon", "Beacon is not a world"),
        ("BUILD 1 Miners AT Moxx", "Did you mean Mox?"),
        ("MOVE 2 Miners FROM Mox", "FROM <place> TO <place>"),
        ("MOVE 2 Miners FROM Mox TO 5,5", "no system at 5,5"),
        ("MOVE 2 Miners FROM Mox TO Mox", "starts and ends"),
        ("MOVE 2 Miners Mara FROM Mox TO Eden", "Put a comma"),
        ("MOVE all Miners FROM Mox TO Eden", "give a number"),
        ("LOSSES 2 Miners", "LOSSES Miners"),
        ("attack Mox", "MOVE"),
        ("diplomacy Mox", "WORLD Pyreen DIPLOMACY Mox"),
        ("Mora INCOME", "NOBLE Mara INCOME"),
        ("Isolde INCOME", "no noble of yours"),
        ("Mara DIPLOMACY", "DIPLOMACY <world>"),
        ("Mara INCOME AT Mox", "where the noble is"),
        ("Mara ASSASSINATE Corvin", "no rival of yours"),
        ("GIVE 5 TO Gurati", "only team-mates"),
        ("Mara RECRUIT", "do not recruit"),
        ("Mara INTRIGUE Black Market", "not dealt"),
        ("Mara ASSASSINATE Gurati Xan", "not a name of House Gurati"),
        ("Mara SABOTAGE Gurati Damper", "cannot be sabotaged"),
        ("Mara FOCUS 4 Miners TO Mox", "up to 3"),
        ("Mara FOCUS 1 Jumpship TO Mox", "up to 3"),
        ("ALLY Secret Police ASSASSINATE Gurati", "not your ally"),
        ("ALLY Colonial Council INCOME", "can only DIPLOMACY"),
        ("ALLY Sisteria INCOME", "takes no orders"),
        ("WORLD Pyreen INCOME", "only try DIPLOMACY"),
        ("TARGET Lortran", "your own House"),
        ("TARGET Nitrix", "Gurati or Kadesh"),
        ("START Miners, Miners", "Psychic Veterans"),
    ],
)
def test_a_faulty_line_gets_its_remedy(typed, remedy):
    (problem,) = parse(typed).problems
    assert remedy in problem.message


@pytest.mark.parametrize(
    "chat", ["Good luck, all", "Mara", "My income is dreadful", "The plan is simple", "I rest now"]
)
def test_chat_is_not_an_error(chat):
    assert [line.text for line in parse(chat).chat] == [chat]


def test_start_is_for_turn_one():
    assert "turn 1 only" in parse("START Veterans, Veterans", position().run().view("Lortran")).problems[0].message


def test_naming_a_rivals_noble_tells_nothing_of_whether_it_lives():
    assert len(parse("Mara ASSASSINATE Gurati Vask\nMara ASSASSINATE Gurati Zarek2").orders) == 2


def test_no_nobles_name_reads_as_anything_else():
    for name in noble_names(TABLES).names:
        assert not any(slots_under("")[slot].read((name,), VIEW) for slot in ("unit", "place"))
        assert name.lower() not in (*RULESET.grammar.verbs, *RULESET.grammar.hints)


def test_standing_orders_persist_and_show_as_the_lines_that_set_them():
    lines = [
        "NOBLE Mara ASSASSINATE Gurati Vask AT Mox",
        *("ALLY Imperial Aristocracy GOVERN AT Pyreen", "WORLD Pyreen DIPLOMACY Eden", "LEAD Corvin GIFT Mercenaries"),
        *("NUKES 1 FREE AGAINST Gurati AT Mox", "LOSSES Miners, UPGRADED Amazonians", "CUTS Jumpship"),
        *("TARGET Kadesh, Gurati", "MERCENARIES UNPAID", "REROLL Mara", "REFUGE Mox", "CAPITAL Eden"),
    ]
    sector = position().run("\n".join(lines)).run()
    assert sector.house.standing.spelt(TABLES) == lines
    cancels = ["Mara", "Aristocracy", "Pyreen", *(line.split()[0] for line in lines[3:])]
    assert sector.run("\n".join(f"CANCEL {what}" for what in cancels)).house.standing.spelt(TABLES) == []


@pytest.mark.parametrize(
    ("typed", "remedy"),
    [
        ("Cancel the move to Eden", "write DROP"),
        ("Nuke Eden", "NUKES FREE AT Eden"),
        ("Move all to Eden without the nuke", "List what goes"),
        ("Mara steals Sisteria from Gurati", "Sisteria is no ally of Gurati"),
    ],
)
def test_a_wish_that_no_order_meets_is_told_what_to_write(typed, remedy):
    (problem,) = parse(typed).problems
    assert remedy in problem.message
