"""The commands that a seat may give, each with an example to copy."""

from collections.abc import Sequence

from engine.choices import OrderChoice
from engine.forms import Order
from games.fading_suns.actions import Action, RollBareGoal
from games.fading_suns.orders import GROUPS, NARRATING
from games.fading_suns.state import NARRATOR
from games.fading_suns.view import TableView


def choices(view: TableView, orders: Sequence[Order[Action]]) -> list[OrderChoice]:
    example = view.tables.example
    return [
        OrderChoice(group=group, text=f"/{example(form.example)}", note=example(form.help))
        for group, forms in GROUPS.items()
        for form in forms
        if view.seat == NARRATOR or not (group == NARRATING or form.make is RollBareGoal)
    ]
