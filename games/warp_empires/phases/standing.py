"""Before the phases: standing orders take effect in the turn that they are given."""

from games.warp_empires.actions import Cancel, Extra, Rank, Use
from games.warp_empires.turn import Turn

MOST_STANDING_ORDERS = 30


def file_standing_orders(turn: Turn) -> None:
    for seat, lines in turn.sheets.items():
        player = turn.players[seat]
        last = {line.action.subject: line for line in lines if isinstance(line.action, Use | Rank | Extra)}
        for line in lines:
            action = line.action
            if isinstance(action, Cancel):
                player.standing = {text: old for text, old in player.standing.items() if old.subject[0] != action.verb}
                line.done()
            elif isinstance(action, Use | Rank | Extra):
                others = {text: old for text, old in player.standing.items() if old.subject != action.subject}
                if last[action.subject] is not line:
                    line.skip("replaced")
                elif len(others) < MOST_STANDING_ORDERS:
                    player.standing = others | {line.text: action}
                    line.done()
                else:
                    line.skip("too_many")
