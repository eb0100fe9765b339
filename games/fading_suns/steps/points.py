"""Point-buy: the narrator's prices, and the budget that binds a player."""

from msgspec.structs import replace

from engine.events import EVERYONE
from engine.forms import OrderError
from games.fading_suns.actions import Award, SetBudget, SetCost
from games.fading_suns.events import Change, PricesSet
from games.fading_suns.post import Post
from games.fading_suns.state import Prices
from games.fading_suns.steps.sheets import record


def set_budget(post: Post, action: SetBudget) -> None:
    _set_prices(post, replace(post.campaign.prices, budget=action.points))


def set_cost(post: Post, action: SetCost) -> None:
    prices = post.campaign.prices
    _set_prices(post, replace(prices, per_level={**prices.per_level, action.kind: action.points}))


def _set_prices(post: Post, prices: Prices) -> None:
    post.narrator_only("set the budget and the costs")
    post.must_reach(EVERYONE, "Prices are the whole table's")
    post.campaign.prices = prices
    if isinstance(told := post.last_event(EVERYONE), PricesSet):
        told.prices = prices
    else:
        post.events.append(PricesSet(EVERYONE, post.seat, prices))


def award(post: Post, action: Award) -> None:
    post.narrator_only("award points")
    character = post.find_before_number(action.character, action.points, action.by)
    if character.player is None:
        raise OrderError(f"{character.name} is yours, and has no budget. Set the traits that you want.")
    old = character.sheet.awarded
    character.sheet.awarded += action.points
    record(post, character, Change("award", "", old, character.sheet.awarded))


def spent(post: Post) -> int:
    """On the writer's own character."""
    character = post.campaign.character_of(post.seat)
    return character.sheet.cost(post.campaign.prices) if character else 0


def check_budget(post: Post, spent_before: int) -> None:
    """A sheet that the narrator put over its budget may stay there, but its player cannot add to it."""
    character, prices = post.campaign.character_of(post.seat), post.campaign.prices
    if character is None:
        return
    cost, budget = character.sheet.cost(prices), character.sheet.budget(prices)
    if cost > max(budget, spent_before):
        levels = {kind: sum(character.sheet.levels(kind).values()) for kind in prices.per_level}
        working = " + ".join(f"{n} in {kind}s at {prices.per_level[kind]}" for kind, n in levels.items() if n)
        over = f"{cost - budget} point{'' if cost - budget == 1 else 's'}"
        raise OrderError(
            f"{character.name} is {over} over budget: the levels cost {cost} ({working}), and you have {budget}. "
            "Buy less, or ask the narrator for more points."
        )
