from tests.inbound.test_joining import enrol
from tests.support.world import GM, attachment, reply, words_of

ANN, BO, CY, DI = (f"{name}@example.net" for name in ("ann", "bo", "cy", "di"))


def test_a_season_by_mail(world):
    def play(*addresses):
        world.exchange(*(reply(world.latest(address), "PASS") for address in addresses))
        return world.to_deadline()

    flags = '--seats 3 --schedule "sun 20:00" --timezone Europe/Berlin --option turn_limit=60'
    world.cli(f"game new nova --ruleset emporex {flags} --seed season")
    for address in (ANN, BO, CY):
        enrol(world, address, "JOIN nova")
    assert world.show()["deadline"] == "2027-03-07T20:00:00+01:00"

    offer = world.exchange(reply(world.latest(ANN), "PRESS TO Gurati\nPeace?\nENDPRESS\nPASS")).one(BO, "press")
    assert "| Gladly." in words_of(world.exchange(reply(offer, "Gladly.")).one(ANN, "press"))
    assert {mail["To"] for mail in world.wait(days=5, hours=12).kind("reminder")} == {BO, CY}
    play(BO, CY)

    world.write("ABSENCE 2027-03-13 TO 2027-03-15", BO)
    assert world.show()["deadline"] == "2027-03-21T20:00:00+01:00"
    play(ANN, BO)
    assert world.show()["deadline"] == "2027-03-28T20:00:00+02:00"
    assert "Kadesh has missed two turns" in play(ANN, BO).one(GM)["Subject"]
    assert "The bot played this seat" in words_of(play(ANN, BO).one(CY, "report"))

    world.cli("seat open nova Kadesh")
    assert "no longer play" in world.exchange().one(CY)["Subject"]
    assert enrol(world, DI, "TAKEOVER nova Kadesh").to(DI, "welcome")
    play(ANN, BO, DI)
    world.cli("turn rollback nova --yes")
    world.cli("game resume nova")
    world.exchange()
    assert "replaces" in world.to_deadline().one(DI, "report")["Subject"]

    while (deadline := world.show()["deadline"]) < "2027-10-31":
        assert deadline.endswith("T20:00:00+02:00")
        play(ANN, BO, DI)
    assert deadline == "2027-10-31T20:00:00+01:00"
    play(ANN, BO, DI)

    sent = world.exchange(*(reply(world.latest(address), "DRAW") for address in (ANN, BO, DI)))
    assert (world.show()["status"], world.show()["ending"]) == ("ended", "a draw")
    (world.folder / "record.json").write_bytes(attachment(sent.one(ANN, "notice"), "record"))
    assert world.json(f"verify {world.folder}/record.json")["ok"]
