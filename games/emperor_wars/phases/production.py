"""Phase 2, Production, with the free points of the Hazat, the Li Halan and the Al Malik."""

from games.emperor_wars.round import Round


def production(now: Round) -> None:
    for house in now.realm.living:
        power = now.tables.house[house]
        now.add(house, "firebirds", now.realm.income(house), "production")
        now.add(house, "research", power.research, "production")
        now.add(house, "church", power.church, "production")
        now.add(house, "guild", power.guild, "production")
