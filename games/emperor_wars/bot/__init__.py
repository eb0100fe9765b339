"""A House that plays from its view alone, and writes its orders as a player would."""

from engine.dice import Dice
from games.emperor_wars.bot.campaign import campaign
from games.emperor_wars.bot.court import court
from games.emperor_wars.view import View


def bot(view: View, dice: Dice) -> str:
    write = campaign if view.realm.round == "Campaign" else court
    return "\n".join(write(view, dice.stream("bot")))
