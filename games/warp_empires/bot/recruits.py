"""What the bot buys, and where."""

from games.warp_empires.bot.marches import Campaign
from games.warp_empires.view import View


def purchases(view: View, campaign: Campaign) -> list[str]:
    """The strongest chits that it can pay for and keep, at the safe city nearest to its King."""
    if not (view.own and view.seat and view.musters):
        return []
    module, realm = view.module, view.realms[view.seat]
    steps = view.atlas.distances(campaign.host or view.musters[0])
    place = min(view.musters, key=lambda city: steps.get(city, 0) + 3 * campaign.exposed(city))
    gold, room = view.own.gold + view.income, module.rules.upkeep * realm.revenue - realm.units
    rich = gold >= module.force(view.offer)
    bought: list[str] = []
    for unit in sorted(view.offer, key=lambda unit: module.kinds[unit].steps < 2):
        kind = module.kinds[unit]
        if kind.force <= gold and len(bought) < room and (rich or not kind.fort):
            bought.append(unit)
            gold -= kind.force
    lines = [f"BUY {count} {unit} AT {place}" for unit, count in module.tally(bought).items()]
    if len(bought) == module.rules.offer:
        lines.append(f"EXTRA {min(gold, 999)} GOLD AT {place}")
    return lines
