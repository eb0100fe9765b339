"""Why each line of the bot's sheet is there, in facts that the House can check. reason.j2 words them."""

from collections.abc import Sequence

from engine.advice import Reason, because
from engine.forms import Order
from games.emperor_wars import actions
from games.emperor_wars.bot.court import chance_to_hold
from games.emperor_wars.forecast import Forecast, forecast
from games.emperor_wars.view import View


def reasons(view: View, orders: Sequence[Order[actions.Action]]) -> list[Reason]:
    foreseen = forecast(view, orders)
    return [_for(view, order, foreseen) for order in orders] if foreseen else []


def _for(view: View, order: Order[actions.Action], foreseen: Forecast) -> Reason:
    realm, house, tables = view.realm, view.house, view.tables
    match order.action:
        case actions.Discard():
            return because("discard", held=len(view.hand))
        case actions.Bid(amount):
            free = max(tables.house[rival].bid_bonus for rival in realm.rivals(house))
            return because("bid", total=amount + tables.house[house].bid_bonus, free=free)
        case actions.Play(card):
            return because("card", name=card)
        case actions.Learn(tech):
            return because("card", name=tech)
        case actions.Research():
            return because("research")
        case actions.BuildCities(count, planet):
            gain = foreseen.after.planets[planet].production - realm.planets[planet].production
            return because(
                "cities", price=realm.planets[planet].price(count), gain=gain, turns=realm.turn_limit - realm.turn
            )
        case actions.BuildFleets():
            most = max(map(realm.fleets_of, realm.rivals(house)))
            return because("fleets", own=foreseen.after.fleets_of(house), most=most)
        case actions.Attack(str(planet)):
            ranked = [prospect.order for prospect in foreseen.prospects]
            target = next((it.target for it in foreseen.prospects if it.order == order.text), None) or view.target(
                planet
            )
            holder = realm.houses.get(target.holder)
            return because(
                "attack",
                chance=target.chance,
                yields=realm.planets[planet].production,
                scepter=bool(holder and holder.scepters),
                rogue=target.holder == realm.rogue,
                reserve=ranked[:1] != [order.text],
            )
        case actions.BuyInfluence(faction, amount):
            return because("favor", faction=faction, lead=amount + 1 - view.gap(faction))
        case actions.Coup():
            return because("coup", chance=chance_to_hold(view))
        case actions.BuyCard():
            return because("extra_card", held=len(view.hand))
        case actions.Trade(partner):
            return because("scepter", partner=partner)
        case actions.Appoint(houses):
            return because("appoint", house=houses[0], votes=realm.votes(houses[0]))
        case actions.Instruct("vote", (str(name), *_)):
            return because(
                "vote", house=name, own=name == house, votes=realm.votes(name), regent=realm.regent, terms=realm.terms
            )
        case actions.Instruct("target", (str(name), *_)):
            return because("target", house=name, regent=name == realm.regent, nobles=realm.houses[name].nobles)
        case actions.Instruct("redraw", tables.battle.redraw_force) | actions.Cancel():
            return because("as_usual")
        case actions.Instruct("prefer" | "redraw"):
            return because("bleed", rogue=realm.rogue, own=realm.rogue == house)
    raise NotImplementedError(f"The bot writes no such order: {order.text}")
