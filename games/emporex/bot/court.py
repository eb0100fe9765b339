"""What the bot's nobles and allies do, and its standing orders."""

from collections.abc import Collection

from games.emporex.actions import Assign, Duty
from games.emporex.bot.appraisal import Appraisal, carries
from games.emporex.bot.campaign import Campaign
from games.emporex.bot.style import STEADY
from games.emporex.duties import agents, duty_of
from games.emporex.economy import income_limit
from games.emporex.units import SHIP, Pick

RUINOUS = -4  # an income for which a world is better given up


def duties(appraisal: Appraisal, campaign: Campaign) -> list[str]:
    return [order.spelt(appraisal.tables) for order in assignments(appraisal, campaign.sent, campaign.travellers)]


def assignments(appraisal: Appraisal, destinations: Collection[str], travellers: Collection[str]) -> list[Assign]:
    """For those who would do better than they are doing."""
    court = _Court(appraisal, destinations)
    chosen = {agent: court.for_agent(agent) for agent in agents(appraisal.state, appraisal.seat)}
    for place, force in appraisal.forces.items():
        chosen |= {noble: court.for_noble(place) for noble in force.nobles if noble not in travellers}
    return [
        Assign(actor, duty) for actor, duty in chosen.items() if duty != duty_of(appraisal.state, appraisal.seat, actor)
    ]


class _Court:
    def __init__(self, appraisal: Appraisal, destinations: Collection[str]) -> None:
        self.appraisal, self.state, self.tables = appraisal, appraisal.state, appraisal.tables
        open_worlds = [
            it for it in self.tables.worlds if not appraisal.is_friendly(it) and it not in appraisal.opposition
        ]
        prizes = (it for it in open_worlds if it not in destinations and not appraisal.is_spared(it))
        self.prizes = sorted(prizes, key=self._promise)
        enemies = [rival for rival in appraisal.rivals if rival not in appraisal.spared]
        self.leader = max(enemies, key=appraisal.score.__getitem__, default="")
        self.raised: dict[str, int] = {}
        self.intrigued = False

    def _promise(self, world: str) -> float:
        """A rival will probably have built a garrison by the time that the envoy comes."""
        return self.appraisal.worth(world) * (0.3 if self.appraisal.defence(world).armies else 1)

    def for_agent(self, agent: str) -> Duty:
        match self.tables.allies[agent].action if agent in self.tables.allies else "DIPLOMACY":
            case "DIPLOMACY":
                return self._diplomacy() or Duty("REST")
            case "ASSASSINATE" if self.leader:
                return Duty("ASSASSINATE", self.leader)
            case "SABOTAGE" if self.leader:
                return Duty("SABOTAGE", self.leader, unit=Pick(SHIP))
            case "ASSASSINATE" | "SABOTAGE":
                return Duty("REST")
        return duty_of(self.state, self.appraisal.seat, agent)

    def for_noble(self, place: str) -> Duty:
        appraisal = self.appraisal
        at_home, rich = place in appraisal.worlds, appraisal.house.treasury > appraisal.style.rich
        headroom = income_limit(place, self.tables) - self.state.worlds[place].income if at_home else 0
        if not rich and self.raised.get(place, 0) < headroom:
            self.raised[place] = self.raised.get(place, 0) + 1 + self.state.has(appraisal.seat, "double income")
            return Duty("INCOME")
        if (appraisal.style.intrigue or not appraisal.has_shipyard) and (intrigue := self._intrigue()):
            return intrigue
        if at_home and rich and (place in self.tables.houses or self.tables.any_ship(self.tables.worlds[place].sells)):
            return Duty("GOVERN")
        sabotage = Duty("SABOTAGE", self.leader, unit=Pick(SHIP)) if self.leader else Duty("REST")
        return self._diplomacy() or self._intrigue() or sabotage

    def _diplomacy(self) -> Duty | None:
        return Duty("DIPLOMACY", self.prizes.pop()) if self.prizes else None

    def _intrigue(self) -> Duty | None:
        friends = (*self.appraisal.team, *self.appraisal.spared)
        wanted = [ally for ally, patron in self.state.allies.items() if patron not in friends]
        if self.intrigued or not wanted:
            return None
        self.intrigued = True
        return Duty("INTRIGUE", max(wanted, key=self._ally_worth))

    def _ally_worth(self, name: str) -> int:
        ally = self.tables.allies[name]
        transport = 10 * self.tables.any_ship(ally.sells) + 5 * carries(ally.sells, self.tables)
        return transport + sum(ally.gift.values()) + 2 * bool(ally.action)


def standing_orders(appraisal: Appraisal, strikes: Collection[str] = ()) -> list[str]:
    postures = appraisal.house.standing.nukes
    is_stale = appraisal.style != STEADY and any(posture.at for posture in postures)
    lines = ["NUKES SHIP"] * (is_stale or not postures) + [f"NUKES FREE AT {place}" for place in strikes]
    if appraisal.view.house and not appraisal.view.house.standing.pay_mercenaries:
        lines.append("MERCENARIES PAID")
    if not appraisal.victory_near:
        ruins = [it for it in appraisal.worlds if appraisal.state.worlds[it].income <= RUINOUS and it != appraisal.seat]
        lines += [f"ABANDON {world}" for world in ruins if not appraisal.force_at(world).units]
    return lines


def gifts(appraisal: Appraisal) -> list[str]:
    """Of the money that its own slots could not take, half of the surplus goes to a poorer team-mate."""
    mates = {name: house.treasury for name, house in appraisal.view.mates.items() if name in appraisal.view.queue}
    poorest = min(mates, key=mates.__getitem__, default=None)
    surplus = appraisal.house.treasury - STEADY.rich
    return (
        [f"GIVE {min(999, surplus // 2)} TO {poorest}"]
        if poorest and surplus > 1 and mates[poorest] < STEADY.rich
        else []
    )
